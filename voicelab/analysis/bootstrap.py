"""Resamples speakers. A draw is a weight for each speaker, so no trial is ever copied."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import ndtri

from voicelab.analysis.sides import Side
from voicelab.metrics import Curve, Rates

DRAWS = 1000
TAIL = 0.025  # On each side of an interval.
_SEED = 0
_MOST_CORNERS = 256
_FEW_PAIRS = 10_000  # Up to here a dense product costs less than setting up a sparse one.


class Bootstrap:
    """A genuine trial counts as often as its speaker was drawn, and an impostor trial as often
    as its pair of speakers was. Whatever shares a Bootstrap is paired, draw by draw."""

    def __init__(self, n_speakers: int) -> None:
        self.n_speakers = n_speakers
        drawn = np.random.default_rng(_SEED).integers(n_speakers, size=(DRAWS, n_speakers))
        counts = [np.bincount(draw, minlength=n_speakers) for draw in drawn]
        self._weights = np.ascontiguousarray(np.transpose(counts), dtype=np.float64)

    def totals(
        self, side: Side, chosen: slice | NDArray[np.intp], values: Rates | None = None
    ) -> Rates:
        """Return each draw's count of the chosen trials, or its sum of their `values`."""
        claimed, owners, size = side.claimed[chosen], side.owners[chosen], self.n_speakers
        if not len(claimed):
            return np.zeros(DRAWS)
        values = np.ones(len(claimed)) if values is None else values
        if side.is_genuine:
            return np.asarray(np.bincount(claimed, values, size) @ self._weights)
        if size**2 <= max(_FEW_PAIRS, 10 * len(claimed)):
            pair_numbers = claimed.astype(np.intp) * size + owners
            pairs = np.bincount(pair_numbers, values, size**2).reshape(size, size)
        else:
            pairs = csr_array((values, (claimed, owners)), shape=(size, size))
        return np.asarray(np.einsum("sd,sd->d", self._weights, pairs @ self._weights))

    def means(self, side: Side, values: Rates) -> Rates:
        everything = slice(None)
        return share(self.totals(side, everything, values), self.totals(side, everything))

    def curves(self, genuine: Side, impostor: Side, curve: Curve) -> Curve:
        """Return each draw's curve. That of a draw with no trial on one side is NaN."""
        thresholds = curve.thresholds[spaced_corners(curve, _MOST_CORNERS)]
        rejected, refused = self._below(genuine, thresholds), self._below(impostor, thresholds)
        return Curve(
            thresholds,
            fmr=share(refused[:, -1:] - refused, refused[:, -1:]),
            fnmr=share(rejected, rejected[:, -1:]),
        )

    def _below(self, side: Side, thresholds: Rates) -> Rates:
        edges = [0, *np.searchsorted(side.scores, thresholds)]
        between = [self.totals(side, slice(start, stop)) for start, stop in pairwise(edges)]
        return np.cumsum(between, axis=0).T


def share(part: Rates, whole: Rates) -> Rates:
    return part / np.where(whole > 0, whole, np.nan)


def spaced_corners(curve: Curve, most: int) -> NDArray[np.intp]:
    """Choose corners at even steps along the DET curve: all of them, if they are few."""
    count = len(curve.thresholds)
    if count <= most:
        return np.arange(count)
    deviates = ndtri(np.clip([1 - curve.fmr, curve.fnmr], 1e-6, 1 - 1e-3)).sum(axis=0)
    after = np.searchsorted(deviates, np.linspace(deviates[1], deviates[-2], most))
    # The corner before a long straight is needed as much as the one after it.
    before = after[1:][np.diff(after) == 0] - 1
    return np.unique(np.concatenate([[0, 1, count - 2, count - 1], after, before.clip(0)]))
