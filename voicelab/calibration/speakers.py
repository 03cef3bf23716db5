"""Embeds a corpus once, through the same screens as a real check."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from voicecore.dsp.activity import Recording, analyse
from voicecore.dsp.bandwidth import Band, band_of
from voicecore.dsp.spectra import Floats
from voicecore.engines.interfaces import Embedder
from voicecore.engines.loading import load_embedder
from voicecore.engines.templates import Piece, embed_takes, make_templates
from voicecore.parallel import map_on_cores
from voicecore.screening.gates import enough_to_enrol, screen
from voicelab.caching import CachedEmbedder
from voicelab.conditions import CONDITIONS
from voicelab.corpus import Clip, Role, read_corpus


@dataclass(frozen=True, slots=True)
class EmbedderSource:
    """How a worker process gets its own embedder."""

    engine: str
    speaker_model: Path | None = None
    cache_folder: Path | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Probe:
    """A test clip under one condition."""

    condition: str
    band: Band
    embedding: Floats | None  # None if it was screened out.


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Speaker:
    corpus: str
    tried_to_enrol: bool
    pieces: list[Piece]  # From the enrolment or background clips that passed the screens.
    templates: dict[Band, Floats]  # Empty unless every enrolment take passed.
    probes: list[Probe]


@cache
def open_embedder(source: EmbedderSource) -> Embedder:
    embedder = load_embedder(source.engine, speaker_model=source.speaker_model)
    return CachedEmbedder(embedder, source.cache_folder) if source.cache_folder else embedder


def embed_corpus(source: EmbedderSource, folder: Path) -> list[Speaker]:
    by_speaker = defaultdict(list)
    for clip in read_corpus(folder):
        by_speaker[clip.speaker].append(clip)
    embed = partial(_embed_speaker, source, folder.resolve().name)
    return list(map_on_cores(embed, list(by_speaker.values()), least_per_process=10))


def _embed_speaker(source: EmbedderSource, corpus: str, clips: Sequence[Clip]) -> Speaker:
    embedder = open_embedder(source)
    enrolment = [analyse(clip.decode()) for clip in clips if clip.role is Role.ENROL]
    takes = enrolment or [analyse(clip.decode()) for clip in clips if clip.role is Role.BACKGROUND]
    usable = [take for take in takes if screen(take) is None]
    pieces = embed_takes(embedder, usable)
    enrols = len(usable) == len(enrolment) and enough_to_enrol(enrolment)
    return Speaker(
        corpus=corpus,
        tried_to_enrol=bool(enrolment),
        pieces=pieces,
        templates=make_templates(pieces) if enrols else {},
        probes=[p for clip in clips if clip.role is Role.TEST for p in _probes(embedder, clip)],
    )


def _probes(embedder: Embedder, clip: Clip) -> list[Probe]:
    samples = clip.decode()
    rng = np.random.default_rng(zlib.crc32(clip.path.name.encode()))
    return [
        _probe(embedder, name, analyse(condition(samples, rng)))
        for name, condition in CONDITIONS.items()
    ]


def _probe(embedder: Embedder, condition: str, recording: Recording) -> Probe:
    if screen(recording):
        return Probe(condition=condition, band=Band.WIDE, embedding=None)
    band = band_of(recording)
    return Probe(condition=condition, band=band, embedding=embedder.embed(recording, band))
