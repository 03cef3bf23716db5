"""Sums up frames by how their features vary together."""

from dataclasses import dataclass

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.engines.builtin.front_ends import Features

_FLOOR = 0.03  # Of a usual variance. A short clip cannot measure smaller ones.


@dataclass(frozen=True, slots=True, kw_only=True)
class LogCovariance:
    spreads: Floats  # (n_features,): the usual standard deviations.

    def of(self, features: Features) -> Floats:
        """Return the upper triangle of the matrix logarithm of the frames' covariance.

        The logarithm turns ratios of variance into distances, so that the few directions
        in which all speech varies most do not hide the rest.
        """
        frames = features.frames / self.spreads
        variances, axes = np.linalg.eigh(frames.T @ frames / len(frames))
        logarithm = (axes * np.log(variances + _FLOOR)) @ axes.T
        # The triangle holds the whole diagonal but half of the rest.
        logarithm[np.diag_indices_from(logarithm)] *= 0.5**0.5
        return np.asarray(logarithm[~np.tri(len(axes), k=-1, dtype=bool)], np.float32)
