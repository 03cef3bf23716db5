"""Rates at a fixed threshold, with intervals that hold when errors are few and cluster.

The percentiles of a bootstrap collapse to nothing when there is no error. So the bootstrap only
measures how many independent trials the real ones are worth, and the interval is the exact
binomial one for that many: Korn and Graubard's method for clustered surveys.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, ndtri, stdtrit

from voicelab.analysis.bootstrap import TAIL, Bootstrap, share
from voicelab.analysis.figures import OperatingPoint, Rate
from voicelab.analysis.sides import Side
from voicelab.metrics import Rates, detection_cost

# Fewer errors say too little about how errors cluster, so the nearest misses are added to them.
_FEWEST_MARKED = 10


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Tally:
    errors: int
    trials: int
    speakers: int
    marked_share: float
    marked_share_by_draw: Rates


class Tallier:
    """Counts errors among the trials of one side."""

    def __init__(self, side: Side, bootstrap: Bootstrap) -> None:
        self._side, self._bootstrap = side, bootstrap
        self._trials_by_draw = bootstrap.totals(side, slice(None))
        self._speakers = min(
            int(np.count_nonzero(np.bincount(each))) for each in (side.claimed, side.owners)
        )

    def tally(self, errors: NDArray[np.bool_]) -> Tally | None:
        if not (trials := len(errors)):
            return None
        count, fewest = int(errors.sum()), min(_FEWEST_MARKED, trials // 2)
        step = 1 if self._side.is_genuine else -1
        worst_first = [np.flatnonzero(errors)[::step], np.flatnonzero(~errors)[::step]]
        marked = np.concatenate(worst_first)[: min(max(count, fewest), trials - fewest)]
        marked_by_draw = self._bootstrap.totals(self._side, marked)
        return Tally(
            errors=count,
            trials=trials,
            speakers=self._speakers,
            marked_share=len(marked) / trials,
            marked_share_by_draw=share(marked_by_draw, self._trials_by_draw),
        )


def rate(tallies: Sequence[Tally | None], weights: Sequence[float] = (1.0,)) -> Rate | None:
    """Return the weighted rate of tallies that share a bootstrap. The weights sum to 1."""
    parts = [tally for tally in tallies if tally]
    if len(parts) < len(tallies):
        return None
    value = float(np.average([part.errors / part.trials for part in parts], weights=weights))
    low, high = binomial_interval(value, _independent_trials(parts, np.array(weights)))
    errors, trials = sum(part.errors for part in parts), sum(part.trials for part in parts)
    return Rate(value=value, low=low, high=high, errors=errors, trials=trials)


def decided(genuine: Side, impostor: Side, bootstrap: Bootstrap) -> OperatingPoint:
    """Return the rates of the system's own decisions."""
    fmr, fnmr = (
        rate([Tallier(side, bootstrap).tally(side.errors)]) for side in (impostor, genuine)
    )
    return operating_point(None, fmr, fnmr)


def operating_point(threshold: float | None, fmr: Rate | None, fnmr: Rate | None) -> OperatingPoint:
    return OperatingPoint(
        threshold=threshold,
        fmr=fmr,
        fnmr=fnmr,
        hter=(fmr.value + fnmr.value) / 2 if fmr and fnmr else None,
        dcf=float(detection_cost(fmr.value, fnmr.value)) if fmr and fnmr else None,
    )


def binomial_interval(value: float, trials: float) -> tuple[float, float]:
    """Return Clopper and Pearson's interval. The counts need not be whole."""
    errors, rest = value * trials, (1 - value) * trials
    low = betaincinv(errors, rest + 1, TAIL) if errors > 0 else 0
    high = betaincinv(errors + 1, rest, 1 - TAIL) if rest > 0 else 1
    return float(low), float(high)


def _independent_trials(parts: Sequence[Tally], weights: Rates) -> float:
    speakers = min(part.speakers for part in parts)
    if speakers < 2:
        return 0
    worth = 1 / float(weights**2 @ [1 / part.trials for part in parts])
    marked = float(weights @ [part.marked_share for part in parts])
    by_draw = np.average([part.marked_share_by_draw for part in parts], axis=0, weights=weights)
    if (variance := float(np.nanvar(by_draw))) > 0:
        worth = min(worth, marked * (1 - marked) / variance)
    # The variance is itself a guess from few speakers, as in Student's t.
    return worth * float(ndtri(TAIL) / stdtrit(speakers - 1, TAIL)) ** 2
