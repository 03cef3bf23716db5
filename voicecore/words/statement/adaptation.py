"""Moves a recording's features towards the model's, to take out some of the voice and the room.

This is feature-space MLLR (Gales, 1998). One affine map serves the whole reading, so it has too
few parameters to make a single wrong word fit.
"""

import numpy as np
from numpy.typing import NDArray

from voicecore.dsp.spectra import Floats
from voicecore.words.acoustics import AcousticModel
from voicecore.words.model_files import Indices

_LEAST_FRAMES = 100
_HALF_TRUST_FRAMES = 200  # With so many frames, the map is applied at half strength.
_ROUNDS = 3
_RIDGE = 1e-3


def adapt(model: AcousticModel, features: Floats, senones: Indices) -> Floats:
    """senones: the aligned state of each frame, or a negative number where there is none."""
    spoken = senones >= 0
    n_frames = int(spoken.sum())
    if n_frames < _LEAST_FRAMES:
        return features
    extended = np.concatenate([features, np.ones_like(features[..., :1])], axis=-1)
    precisions, targets = model.expectations(features[:, spoken], senones[spoken])
    maps = np.array([*map(_best_map, extended[:, spoken].astype(float), precisions, targets)])
    trust = n_frames / (n_frames + _HALF_TRUST_FRAMES)
    return np.asarray(features + trust * (extended @ maps.mT - features), np.float32)


def _best_map(frames: Floats, precisions: Floats, targets: Floats) -> NDArray[np.float64]:
    """Return the likeliest map, of shape (13, 14), by improving one row at a time."""
    n_frames, size = precisions.shape
    scatters = (precisions.T[:, None, :] * frames.T) @ frames
    inverses = np.linalg.inv(scatters + _RIDGE * np.eye(size + 1))
    pulls = targets.T @ frames
    rows = np.eye(size, size + 1)
    for row in [*range(size)] * _ROUNDS:
        cofactors = np.append(np.linalg.inv(rows[:, :size])[:, row], 0)
        a, b = cofactors @ inverses[row] @ cofactors, cofactors @ inverses[row] @ pulls[row]
        step = (np.sqrt(b * b + 4 * a * n_frames) - b) / (2 * a)
        rows[row] = (step * cofactors + pulls[row]) @ inverses[row]
    return rows
