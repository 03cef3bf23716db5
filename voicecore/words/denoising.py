"""Suppresses steady noise and echoes, as was done to the acoustic model's training speech.

The method is the asymmetric filtering and temporal masking of power-normalised cepstra.
"""

import numpy as np
from numpy.typing import NDArray

Energies = NDArray[np.float64]  # Shape (n_frames, n_bands), positive.

_POWER_MEMORY = 0.7
_RISE, _FALL = 0.005, 0.5  # Of the lower envelope, for each frame.
_PEAK_DECAY, _MASKED_SHARE = 0.85, 0.2
_MAX_GAIN = 20
_NEIGHBOUR_BANDS = 4


def suppress_noise(energies: Energies) -> Energies:
    power = _smooth(energies)
    signal = np.maximum(power - _lower_envelope(power), 1)
    signal = np.maximum(_mask_echoes(signal), _lower_envelope(signal))
    gains = np.clip(signal / power, 1 / _MAX_GAIN, _MAX_GAIN)
    bands = np.arange(energies.shape[1])
    neighbours = np.abs(bands[:, None] - bands) <= _NEIGHBOUR_BANDS
    return np.asarray(energies * (gains @ (neighbours / neighbours.sum(axis=0))))


def _smooth(energies: Energies) -> Energies:
    """A one-pole filter, by doubling its reach. Importing scipy.signal would cost 50 MB."""
    power = (1 - _POWER_MEMORY) * energies
    power[0] = energies[0]
    for lag in (1, 2, 4, 8, 16, 32, 64):  # By then the past counts for 1e-20.
        power[lag:] += _POWER_MEMORY**lag * power[:-lag]
    return power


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
