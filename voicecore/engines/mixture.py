"""A Gaussian mixture with diagonal covariances: the world model of the builtin engine."""

from dataclasses import dataclass

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.engines.cepstra import N_COARSE, Features

_SOFTNESS = 0.3  # Sharing frames among neighbouring Gaussians steadies short clips.
_RELEVANCE = 6.0  # The number of frames at which a mean moves halfway to the speaker's own.


@dataclass(frozen=True, slots=True, kw_only=True)
class Mixture:
    weights: Floats  # (n_gaussians,)
    means: Floats  # (n_gaussians, n_features)
    variances: Floats  # (n_gaussians, n_features)

    def posteriors(self, frames: Floats, *, exponent: float = 1.0) -> Floats:
        """Return each Gaussian's share of each frame, shape (n_frames, n_gaussians)."""
        coarse, means, variances = (a[:, :N_COARSE] for a in (frames, self.means, self.variances))
        logs = coarse @ (means / variances).T - coarse**2 @ (0.5 / variances).T
        logs += np.log(self.weights) - np.sum(means**2 / variances + np.log(variances), axis=1) / 2
        # The floor keeps denormal numbers, which are slow, out of the products that follow.
        shares = np.exp(np.maximum(exponent * (logs - logs.max(axis=1, keepdims=True)), -30))
        return np.asarray(shares / shares.sum(axis=1, keepdims=True), np.float32)

    def supervector(self, features: Features) -> Floats:
        """Return how far MAP adaptation moves each mean, and then the timbre, as one vector."""
        shares = self.posteriors(features.frames, exponent=_SOFTNESS)
        counts = shares.sum(axis=0)[:, None]
        shifts = (shares.T @ features.frames - counts * self.means) / (counts + _RELEVANCE)
        scaled = shifts * np.sqrt(self.weights[:, None] / self.variances)
        return np.concatenate([scaled.ravel(), features.timbre])
