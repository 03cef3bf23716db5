"""Whether the pieces of an enrolment are all one voice."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from voicecore.dsp.activity import Mask
from voicecore.dsp.bandwidth import Band
from voicecore.engines.backend import Backend, unit
from voicecore.engines.templates import Piece


def odd_takes(pieces: Sequence[Piece], backends: Mapping[Band, Backend]) -> tuple[int, ...]:
    """Return the takes with another voice in them, or all takes if no voice has a majority."""
    band = common_band(pieces)
    kept = list(pieces)
    while len(kept) > 1:
        score, side = weakest_split(kept, backends[band], band)
        if score >= backends[band].one_voice:
            break
        larger = side if 2 * side.sum() > len(kept) else ~side
        kept = [piece for piece, stays in zip(kept, larger, strict=True) if stays]
    before, after = (Counter(piece.take for piece in group) for group in (pieces, kept))
    odd = before - after
    return tuple(odd if 2 * len(odd) < len(before) else before)


def common_band(pieces: Sequence[Piece]) -> Band:
    return Band.WIDE if all(Band.WIDE in piece.embeddings for piece in pieces) else Band.NARROW


def weakest_split(pieces: Sequence[Piece], backend: Backend, band: Band) -> tuple[float, Mask]:
    """Return the lowest likeness between two sides that two or more pieces can be parted into.

    Setting each piece against the rest is not enough: with two takes each of two people,
    the rest always includes the same voice. So the cuts along the main axis are tried too.
    """
    embeddings = np.stack([piece.embeddings[band] for piece in pieces])
    projected = backend.project(embeddings, backend.centre)
    axis = np.linalg.svd(projected - projected.mean(axis=0), full_matrices=False)[0][:, 0]
    ranks = np.argsort(np.argsort(axis))
    sides = np.vstack([ranks == ranks[:, None], ranks < np.arange(1, len(pieces))[:, None]])
    weighted = embeddings * np.array([[piece.seconds] for piece in pieces], np.float32)
    scores = np.diagonal(backend.likeness(unit(sides @ weighted), unit(~sides @ weighted)))
    return float(scores.min()), sides[scores.argmin()]
