"""Tries every test clip of a group of speakers against every voiceprint of that group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats
from voicecore.engines.backend import Backend
from voicecore.engines.templates import Piece
from voicelab.calibration.speakers import Speaker


@dataclass(frozen=True, slots=True, kw_only=True)
class Scored:
    """Each has a row for each enrolled speaker and a column for each clip, in the group's order."""

    scores: Floats  # Minus infinity where the clip was screened out.
    genuine: NDArray[np.bool_]
    bands: dict[Band, NDArray[np.bool_]]  # Which trials were scored in each.


def run_trials(
    group: Sequence[Speaker], condition: str, backends: Mapping[Band, Backend]
) -> Scored:
    enrolled = [speaker for speaker in group if speaker.templates]
    probes = [(s, probe) for s in group for probe in s.probes.get(condition, [])]
    scores = np.full((len(enrolled), len(probes)), -np.inf, np.float32)
    bands, done = {}, np.zeros(scores.shape, bool)
    for band in (Band.WIDE, Band.NARROW):  # As in a real check: wide wherever both sides are.
        rows = {i: s.templates[band] for i, s in enumerate(enrolled) if band in s.templates}
        columns = {j: p.embeddings[band] for j, (_, p) in enumerate(probes) if band in p.embeddings}
        found, bands[band] = np.zeros_like(scores), np.zeros_like(done)
        if rows and columns:
            block = np.ix_([*rows], [*columns])
            found[block] = backends[band].scores(
                np.stack([*rows.values()]), np.stack([*columns.values()])
            )
            bands[band][block] = ~done[block]
        np.copyto(scores, found, where=bands[band])
        done |= bands[band]
    genuine = np.equal.outer([s.name for s in enrolled], [owner.name for owner, _ in probes])
    return Scored(scores=scores, genuine=genuine.astype(bool), bands=bands)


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
