"""Fits what a part of the builtin engine must know of speech in general."""

from collections.abc import Sequence

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.engines.builtin.covariance import LogCovariance
from voicecore.engines.builtin.front_ends import Features
from voicecore.engines.builtin.mixture import SOFTNESS, Mixture, Supervector
from voicecore.engines.builtin.parts import Part, Summary

_EM_STEPS = 6
_TIMBRE_WEIGHT = 0.25  # More would lean on the microphone, which these corpora seldom change.


def fit_summary(part: Part, examples: Sequence[Features]) -> Summary:
    frames = np.vstack([example.frames for example in examples])
    if part.summary is LogCovariance:
        return LogCovariance(spreads=frames.std(axis=0))
    mixture = train_mixture(np.ascontiguousarray(frames[:, : part.n_coarse]), part.n_gaussians)
    weights, centres, variances = _moments(frames, mixture.posteriors(frames, exponent=SOFTNESS))
    return Supervector(
        weights=mixture.weights,
        means=mixture.means,
        variances=mixture.variances,
        centres=centres,
        scales=np.sqrt(weights[:, None] / variances),
        timbre_scales=_TIMBRE_WEIGHT / np.std([example.timbre for example in examples], axis=0),
    )


def train_mixture(frames: Floats, n_gaussians: int) -> Mixture:
    """Grow a mixture to a power of two by splitting every Gaussian, with EM after each split."""
    rng = np.random.default_rng(0)
    weights, means, variances = _moments(frames, np.ones((len(frames), 1), np.float32))
    while len(weights) < n_gaussians:
        nudge = 0.2 * np.sqrt(variances) * rng.choice(np.array([-1, 1], np.float32), means.shape)
        weights, variances = np.tile(weights / 2, 2), np.tile(variances, (2, 1))
        means = np.vstack([means + nudge, means - nudge])
        for _ in range(_EM_STEPS):
            shares = Mixture(weights=weights, means=means, variances=variances).posteriors(frames)
            weights, means, variances = _moments(frames, shares)
    return Mixture(weights=weights, means=means, variances=variances)


def _moments(frames: Floats, shares: Floats) -> tuple[Floats, Floats, Floats]:
    """Return each Gaussian's weight, mean and floored variance."""
    counts = shares.sum(axis=0)[:, None] + 1e-3
    means = shares.T @ frames / counts
    variances = np.maximum(shares.T @ frames**2 / counts - means**2, frames.var(axis=0) / 100)
    return counts[:, 0] / len(frames), means, variances
