"""Suppresses steady noise and echoes, as was done to the acoustic model's training speech.

The method is the asymmetric filtering and temporal masking of power-normalised cepstra.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.signal import lfilter

Energies = NDArray[np.float64]  # Shape (n_frames, n_bands), positive.

_POWER_MEMORY = 0.7
_RISE, _FALL = 0.005, 0.5  # Of the lower envelope, for each frame.
_PEAK_DECAY, _MASKED_SHARE = 0.85, 0.2
_MAX_GAIN = 20
_NEIGHBOUR_BANDS = 4


def suppress_noise(energies: Energies) -> Energies:
    start = _POWER_MEMORY * energies[:1]
    power = lfilter([1 - _POWER_MEMORY], [1, -_POWER_MEMORY], energies, axis=0, zi=start)[0]
    signal = np.maximum(power - _lower_envelope(power), 1)
    signal = np.maximum(_mask_echoes(signal), _lower_envelope(signal))
    gains = np.clip(signal / power, 1 / _MAX_GAIN, _MAX_GAIN)
    bands = np.arange(energies.shape[1])
    neighbours = np.abs(bands[:, None] - bands) <= _NEIGHBOUR_BANDS
    return np.asarray(energies * (gains @ (neighbours / neighbours.sum(axis=0))))


def _lower_envelope(power: Energies) -> Energies:
    envelope = np.empty_like(power)
    level = np.percentile(power, 10, axis=0)
    for number, frame in enumerate(power):
        step = frame - level
        envelope[number] = level = level + np.minimum(_RISE * step, _FALL * step)
    return envelope


def _mask_echoes(signal: Energies) -> Energies:
    """Turn down whatever is weaker than the fading trace of an earlier peak."""
    decay = np.arange(len(signal))[:, None] * np.log(_PEAK_DECAY)
    peaks = np.exp(np.maximum.accumulate(np.log(signal) - decay) + decay)
    return np.where(signal < _PEAK_DECAY * peaks, _MASKED_SHARE * peaks, signal)
