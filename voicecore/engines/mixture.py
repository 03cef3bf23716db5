"""A Gaussian mixture with diagonal covariances: the world model of the builtin engine."""

from dataclasses import dataclass

import numpy as np

from voicecore.dsp.spectra import Floats

_RELEVANCE = 4.0  # The number of frames at which a mean moves halfway to the speaker's own.
_SOFTNESS = 0.5  # Sharing frames among neighbouring Gaussians steadies short clips.


@dataclass(frozen=True, slots=True, kw_only=True)
class Mixture:
    weights: Floats  # (n_gaussians,)
    means: Floats  # (n_gaussians, n_features)
    variances: Floats  # (n_gaussians, n_features)

    def posteriors(self, frames: Floats, *, sharpness: float = 1.0) -> Floats:
        """Return each Gaussian's share of each frame, shape (n_frames, n_gaussians)."""
        spread = np.sum(self.means**2 / self.variances + np.log(self.variances), axis=1)
        logs = frames @ (self.means / self.variances).T - frames**2 @ (0.5 / self.variances).T
        logs += np.log(self.weights) - spread / 2
        # The floor keeps denormal numbers, which are slow, out of the products that follow.
        shares = np.exp(np.maximum(sharpness * (logs - logs.max(axis=1, keepdims=True)), -30))
        return np.asarray(shares / shares.sum(axis=1, keepdims=True), np.float32)

    def supervector(self, frames: Floats) -> Floats:
        """Return how far MAP adaptation to `frames` moves each mean, as one long vector."""
        shares = self.posteriors(frames, sharpness=_SOFTNESS)
        counts = shares.sum(axis=0)[:, None]
        shifts = (shares.T @ frames - counts * self.means) / (counts + _RELEVANCE)
        return np.asarray(shifts * np.sqrt(self.weights[:, None] / self.variances)).ravel()
