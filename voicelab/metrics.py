"""Error rates from scores. A trial that got no score has minus infinity, and never matches."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import isotonic_regression
from scipy.special import xlogy

Scores = NDArray[np.floating]
Rates = NDArray[np.float64]

TARGET_PRIOR = 0.01  # With equal costs, as in the VoxCeleb challenges.


@dataclass(frozen=True, slots=True, eq=False)
class Curve:
    """Both error rates at rising thresholds, from accepting everything to accepting nothing.

    The rates have shape (..., n_thresholds), so that resampled curves are measured all at once.
    The first threshold, minus infinity, only closes the curve: missing scores are tied there.
    """

    thresholds: Rates
    fmr: Rates
    fnmr: Rates

    def equal_error_rate(self) -> Rates:
        """Return where the line through the points crosses FMR = FNMR."""
        gap = self.fnmr - self.fmr
        after = np.argmax(gap >= 0, axis=-1, keepdims=True)
        gap_0, gap_1, fnmr_0, fnmr_1 = (
            np.take_along_axis(values, place, axis=-1)[..., 0]
            for values in (gap, self.fnmr)
            for place in (after - 1, after)
        )
        return fnmr_0 + (fnmr_1 - fnmr_0) * gap_0 / (gap_0 - gap_1)

    def min_detection_cost(self) -> Rates:
        return np.asarray(detection_cost(self.fmr, self.fnmr).min(axis=-1))

    def lowest_fnmr(self, fmr: float) -> Rates:
        """Return the lowest FNMR of any threshold whose FMR is at most `fmr`."""
        return np.asarray(np.where(self.fmr <= fmr, self.fnmr, 1).min(axis=-1))

    def lowest_fmr(self, fnmr: float) -> float | None:
        """The reverse, for one curve. None where missing scores put `fnmr` out of reach."""
        reached = self.fmr[1:][self.fnmr[1:] <= fnmr]
        return float(reached.min()) if len(reached) else None

    def min_cllr(self) -> float:
        """Return the Cllr of one curve's scores after the best monotonic recalibration."""
        genuine, impostor = np.diff(self.fnmr), -np.diff(self.fmr)
        unscored = (genuine[0] + impostor[0]) / 2
        genuine, impostor = genuine[1:], impostor[1:]
        if not len(genuine):
            return float(unscored)
        both = genuine + impostor
        posterior = isotonic_regression(genuine / both, weights=both).x
        nats = -(xlogy(genuine, posterior) + xlogy(impostor, 1 - posterior)).sum() / 2
        return float(unscored + nats / np.log(2))


def error_curve(genuine_scores: Scores, impostor_scores: Scores) -> Curve:
    """Return the corners of the curve. Between two of them only one of the rates changes."""
    genuine, impostor = _sorted(genuine_scores), _sorted(impostor_scores)
    scores = _distinct_scores(genuine, impostor)
    has_genuine = np.zeros(len(scores), dtype=bool)
    has_genuine[np.searchsorted(scores, genuine[genuine > -np.inf])] = True
    has_impostor = np.zeros(len(scores), dtype=bool)
    has_impostor[np.searchsorted(scores, impostor[impostor > -np.inf])] = True
    is_corner = np.ones(len(scores), dtype=bool)
    is_corner[1:] = (has_genuine[1:] | has_genuine[:-1]) & (has_impostor[1:] | has_impostor[:-1])
    thresholds = np.concatenate([[-np.inf], scores[is_corner], [np.inf]])
    return Curve(thresholds, *rates_at(genuine, impostor, thresholds))


def rates_at(genuine: Rates, impostor: Rates, thresholds: Rates) -> tuple[Rates, Rates]:
    """Return the FMR and the FNMR at each threshold, given scores in rising order."""
    false_matches = len(impostor) - np.searchsorted(impostor, thresholds)
    return false_matches / len(impostor), np.searchsorted(genuine, thresholds) / len(genuine)


def equal_error_rate(genuine_scores: Scores, impostor_scores: Scores) -> float:
    return float(error_curve(genuine_scores, impostor_scores).equal_error_rate())


def threshold_for(impostor_scores: Scores, false_match_rate: float) -> float:
    """Return the lowest threshold that lets through at most that share of these scores."""
    allowed = int(false_match_rate * len(impostor_scores))
    return float(np.nextafter(np.sort(impostor_scores)[-1 - allowed], np.float32(np.inf)))


def balanced_threshold(genuine_scores: Scores, impostor_scores: Scores, ratio: float) -> float:
    """Return the threshold where FNMR is nearest to `ratio` times FMR. Needs one finite score.

    It lies midway between two neighbouring scores, since it will be applied to other scores.
    """
    genuine, impostor = _sorted(genuine_scores), _sorted(impostor_scores)
    scores = _distinct_scores(genuine, impostor)

    def gap(place: int) -> float:
        fmr, fnmr = rates_at(genuine, impostor, scores[place : place + 1])
        return float(fnmr[0] - ratio * fmr[0])

    after = bisect_left(range(len(scores) - 1), 0.0, key=gap)
    best = min(after, max(after - 1, 0), key=lambda place: abs(gap(place)))
    below = scores[max(best - 1, 0)]
    midway = below / 2 + scores[best] / 2
    return float(midway if midway > below else scores[best])


def detection_cost(fmr: Rates | float, fnmr: Rates | float) -> Rates:
    """Return the expected cost of errors, on a scale where refusing everyone costs 1."""
    return np.asarray(fnmr + fmr * (1 - TARGET_PRIOR) / TARGET_PRIOR)


def llr_costs(llrs: Scores, *, genuine: bool) -> Rates:
    """Return each trial's cost in bits. Cllr is the mean of the two classes' mean costs.

    A missing score is no evidence either way, so it costs one bit.
    """
    evidence = np.where(np.isfinite(llrs), llrs, 0).astype(np.float64)
    return np.asarray(np.logaddexp(0, -evidence if genuine else evidence) / np.log(2))


def _sorted(scores: Scores) -> Rates:
    return np.sort(np.asarray(scores, dtype=np.float64))


def _distinct_scores(genuine: Rates, impostor: Rates) -> Rates:
    scores = np.union1d(genuine, impostor)
    return scores[scores > -np.inf]
