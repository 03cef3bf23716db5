"""Linear discriminant analysis, regularised for many statistics and few voices."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular
from sklearn.utils.extmath import randomized_svd

from voicecore.dsp.spectra import Floats

_SHRINKAGE = 4.0  # Towards plain distance, in units of the mean within-voice variance.
_FLOOR = 0.5  # Of the median within-voice variance along the chosen axes.


def speaker_axes(statistics: Floats, voices: NDArray[np.intp], n_axes: int) -> Floats:
    """Return a projection, shape (n_statistics, n_axes), that keeps who and drops what and where.

    statistics: shape (n_segments, n_statistics). voices: each segment's, numbered from 0.
    """
    means = np.stack([statistics[voices == v].mean(axis=0) for v in range(voices.max() + 1)])
    deviations = statistics - means[voices]
    within = deviations.T @ deviations / len(deviations)
    ridge = _SHRINKAGE * within.diagonal().mean() * np.eye(len(within), dtype=np.float32)
    root = cholesky(within + ridge, lower=True)
    whitened = solve_triangular(root, (means - means.mean(axis=0)).T, lower=True)
    axes = solve_triangular(root.T, randomized_svd(whitened, n_axes, random_state=0)[0])

    # Within-class covariance normalisation of what is left.
    variances, turn = np.linalg.eigh(axes.T @ within @ axes)
    return np.asarray(axes @ turn / np.sqrt(variances + _FLOOR * np.median(variances)), np.float32)
