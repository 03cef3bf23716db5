"""Sums up frames by how each kind of sound differs from everyone else's: a GMM supervector."""

from dataclasses import dataclass

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.engines.builtin.front_ends import Features

SOFTNESS = 0.45  # Sharing frames among neighbouring Gaussians steadies short clips.
_RELEVANCE = 6.0  # The number of frames at which a mean moves halfway to the speaker's own.


@dataclass(frozen=True, slots=True, kw_only=True)
class Mixture:
    """Gaussians with diagonal covariances, over the first `n_coarse` features of a frame.

    Those say which sound it is. The finer ones say whose, and would split each sound by speaker.
    """

    weights: Floats  # (n_gaussians,)
    means: Floats  # (n_gaussians, n_coarse)
    variances: Floats  # (n_gaussians, n_coarse)

    def posteriors(self, frames: Floats, *, exponent: float = 1.0) -> Floats:
        """Return each Gaussian's share of each frame, shape (n_frames, n_gaussians)."""
        means, variances = self.means, self.variances
        coarse = frames[:, : means.shape[1]]
        logs = coarse @ (means / variances).T - coarse**2 @ (0.5 / variances).T
        logs += np.log(self.weights) - np.sum(means**2 / variances + np.log(variances), axis=1) / 2
        # The floor keeps denormal numbers, which are slow, out of the products that follow.
        shares = np.exp(np.maximum(exponent * (logs - logs.max(axis=1, keepdims=True)), -30))
        return np.asarray(shares / shares.sum(axis=1, keepdims=True), np.float32)


@dataclass(frozen=True, slots=True, kw_only=True)
class Supervector(Mixture):
    centres: Floats  # (n_gaussians, n_features): the usual frame of each sound.
    scales: Floats  # (n_gaussians, n_features)
    timbre_scales: Floats

    def of(self, features: Features) -> Floats:
        """Return how far MAP adaptation moves each centre, and then the timbre, as one vector."""
        shares = self.posteriors(features.frames, exponent=SOFTNESS)
        counts = shares.sum(axis=0)[:, None]
        shifts = (shares.T @ features.frames - counts * self.centres) / (counts + _RELEVANCE)
        timbre = features.timbre * self.timbre_scales
        return np.concatenate([(shifts * self.scales).ravel(), timbre])
