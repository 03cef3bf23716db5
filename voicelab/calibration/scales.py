"""From held-out likenesses to a scale of likelihood ratios, and to a threshold on it."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit, ndtri

from voicecore.dsp.spectra import Floats
from voicelab.metrics import TARGET_PRIOR

_TAIL_SHARE = 0.02
_LEAST_TAIL = 30
_RIDGE = 1e-8  # Keeps the slope finite where the two kinds of trial do not overlap.


def fit_scale(genuine: Floats, impostor: Floats) -> tuple[float, float]:
    """Return the slope and intercept of a logistic regression, weighted to the usual prior."""
    counts = [len(genuine), len(impostor)]
    scores = np.concatenate([genuine, impostor], dtype=np.float64)
    signs = np.repeat([1, -1], counts)
    weights = np.repeat(np.divide([TARGET_PRIOR, 1 - TARGET_PRIOR], counts), counts)

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (line[0] * scores + line[1] + logit(TARGET_PRIOR))
        pulls = -weights * signs * expit(-margins)
        gradient = np.array([pulls @ scores + 2 * _RIDGE * line[0], pulls.sum()])
        return weights @ np.logaddexp(0, -margins) + _RIDGE * line[0] ** 2, gradient

    slope, intercept = minimize(loss, [10, -3], jac=True, method="BFGS", tol=1e-8).x
    return float(slope), float(intercept)


def tail_threshold(impostor: Floats, false_match_rate: float) -> float:
    """Return the score that this share of impostors would reach, by a Gaussian through the tail.

    The few highest scores come from one or two pairs of voices. A curve through the highest
    fiftieth moves less from one set of speakers to the next.
    """
    size = min(max(round(_TAIL_SHARE * len(impostor)), _LEAST_TAIL), len(impostor))
    tail = np.sort(impostor)[::-1][:size]
    line = np.polyfit(ndtri((np.arange(size) + 0.5) / len(impostor)), tail, 1)
    return float(np.polyval(line, ndtri(false_match_rate)))
