"""Embeds a corpus once, through the same screens as a real check."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from voicecore.dsp.activity import Recording, analyse
from voicecore.dsp.bandwidth import Band, band_of
from voicecore.dsp.spectra import Floats
from voicecore.engines.interfaces import Embedder
from voicecore.engines.loading import load_embedder
from voicecore.engines.templates import Piece, embed_takes, make_templates
from voicecore.screening.gates import enough_to_enrol, screen
from voicelab.caching import CachedEmbedder
from voicelab.conditions import Condition, degrade
from voicelab.corpus import Clip, Corpus, Role
from voicelab.corpus.clips import by_speaker
from voicelab.evaluation.stages import Progress, Stage


@dataclass(frozen=True, slots=True)
class EmbedderSource:
    """How a worker process gets its own embedder."""

    engine: str
    speaker_model: Path | None = None
    cache_folder: Path | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Probe:
    """A test clip under one condition."""

    path: str
    # First in its own band, then in the other if some voiceprint has only that.
    embeddings: dict[Band, Floats]  # Empty if it was screened out.


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Speaker:
    corpus: str
    name: str
    tried_to_enrol: bool
    pieces: list[Piece]  # From the enrolment or background clips that passed the screens.
    templates: dict[Band, Floats]  # Empty unless those were enough to enrol.
    probes: dict[str, list[Probe]]  # By condition. Empty if the speaker has no test clips.


@cache
def open_embedder(source: EmbedderSource) -> Embedder:
    embedder = load_embedder(source.engine, speaker_model=source.speaker_model)
    return CachedEmbedder(embedder, source.cache_folder) if source.cache_folder else embedder


def embed_corpus(
    source: EmbedderSource, corpus: Corpus, conditions: Mapping[str, Condition], progress: Progress
) -> list[Speaker]:
    clips = list(by_speaker(corpus.clips).values())
    enrolling = Stage(name=f"Enrolling {corpus.name}", threads=None, progress=progress)
    with enrolling.run(partial(_enrol, source, corpus.name), clips) as results:
        speakers = list(results)

    both_bands = any(set(speaker.templates) == {Band.NARROW} for speaker in speakers)
    testing = replace(enrolling, name=f"Hearing {corpus.name}", calls_per_item=len(conditions))
    with testing.run(partial(_probes, source, conditions, both_bands), clips) as probes:
        return [replace(s, probes=heard) for s, heard in zip(speakers, probes, strict=True)]


def _enrol(source: EmbedderSource, corpus: str, clips: Sequence[Clip]) -> Speaker:
    enrolment = [clip for clip in clips if clip.role is Role.ENROL]
    spoken = enrolment or [clip for clip in clips if clip.role is Role.BACKGROUND]
    takes = (analyse(clip.decode()) for clip in spoken)
    usable = [take for take in takes if screen(take) is None]
    pieces = embed_takes(open_embedder(source), usable)
    return Speaker(
        corpus=corpus,
        name=clips[0].speaker,
        tried_to_enrol=bool(enrolment),
        pieces=pieces,
        templates=make_templates(pieces) if enrolment and enough_to_enrol(usable) else {},
        probes={},
    )


def _probes(
    source: EmbedderSource,
    conditions: Mapping[str, Condition],
    both_bands: bool,
    clips: Sequence[Clip],
) -> dict[str, list[Probe]]:
    probes: dict[str, list[Probe]] = {}
    for clip in (clip for clip in clips if clip.role is Role.TEST):
        samples = clip.decode()
        for name, condition in conditions.items():
            recording = analyse(degrade(name, condition, clip, samples))
            embeddings = _embeddings(open_embedder(source), recording, both_bands)
            probes.setdefault(name, []).append(Probe(path=clip.listed, embeddings=embeddings))
    return probes


def _embeddings(embedder: Embedder, recording: Recording, both_bands: bool) -> dict[Band, Floats]:
    if screen(recording):
        return {}
    bands = dict.fromkeys([band_of(recording), *([Band.NARROW] if both_bands else [])])
    return {band: embedder.embed(recording, band) for band in bands}
