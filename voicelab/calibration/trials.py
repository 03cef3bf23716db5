"""Tries every test clip of a group of speakers against every voiceprint of that group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats
from voicecore.engines.agreement import weakest_split
from voicecore.engines.backend import Backend
from voicecore.engines.templates import Piece
from voicelab.calibration.speakers import Speaker


@dataclass(frozen=True, slots=True)
class Trials:
    """Scores of shape (n_trials, n_bands): minus infinity, bar the band a trial was scored in."""

    genuine: Floats
    impostor: Floats


def pool(parts: Sequence[Trials]) -> Trials:
    return Trials(np.vstack([p.genuine for p in parts]), np.vstack([p.impostor for p in parts]))


def run_trials(
    group: Sequence[Speaker], condition: str, backends: Mapping[Band, Backend]
) -> Trials:
    enrolled = [speaker for speaker in group if speaker.templates]
    probes = [(s, probe) for s in group for probe in s.probes if probe.condition == condition]
    scores = np.full((len(enrolled), len(probes), len(Band)), -np.inf, np.float32)
    for layer, band in enumerate(Band):
        rows = {i: s.templates[band] for i, s in enumerate(enrolled) if band in s.templates}
        columns = {
            j: probe.embedding
            for j, (_, probe) in enumerate(probes)
            if probe.band is band and probe.embedding is not None
        }
        if rows and columns:
            found = backends[band].scores(np.stack([*rows.values()]), np.stack([*columns.values()]))
            scores[..., layer][np.ix_([*rows], [*columns])] = found
    same = np.array([[owner is s for owner, _ in probes] for s in enrolled], bool)
    same = same.reshape(scores.shape[:2])
    return Trials(scores[same], scores[~same])


def honest_enrolments(group: Sequence[Speaker]) -> list[list[Piece]]:
    return [speaker.pieces for speaker in group if speaker.templates]


def mixed_enrolments(group: Sequence[Speaker]) -> list[list[Piece]]:
    """Return each enrolment with its last take swapped for the next speaker's first."""
    mixed = []
    for own, other in pairwise(honest_enrolments(group)):
        last = own[-1].take or 1
        intruder = [replace(piece, take=last) for piece in other if piece.take == 0]
        mixed.append([piece for piece in own if piece.take < last] + intruder)
    return mixed


def agreement_scores(enrolments: list[list[Piece]], backend: Backend, band: Band) -> list[float]:
    return [
        weakest_split(pieces, backend, band)[0]
        for pieces in enrolments
        if len(pieces) > 1 and all(band in piece.embeddings for piece in pieces)
    ]
