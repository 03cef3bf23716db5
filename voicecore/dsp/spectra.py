"""Short-time spectra and mel filter banks, computed as Kaldi does."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voicecore.audio import RATE_HZ, Samples

Floats = NDArray[np.float32]

FRAME_SIZE = 400
HOP_SIZE = 160
FRAMES_PER_SECOND = RATE_HZ // HOP_SIZE

_FFT_SIZE = 512
_PRE_EMPHASIS = 0.97
_POVEY_WINDOW = (np.hanning(FRAME_SIZE) ** 0.85).astype(np.float32)
_BIN_HZ = np.fft.rfftfreq(_FFT_SIZE, 1 / RATE_HZ)
_EMPHASIS_GAIN = np.abs(1 - _PRE_EMPHASIS * np.exp(-2j * np.pi * _BIN_HZ / RATE_HZ)) ** 2
_TO_MEAN_SQUARE = 2 / (_FFT_SIZE * np.sum(_POVEY_WINDOW**2) * _EMPHASIS_GAIN)


def power_spectra(samples: Samples) -> Floats:
    """Return the pre-emphasised power spectrum of each whole 25 ms frame, 10 ms apart.

    Returns: shape (n_frames, 257). No frames for less than 25 ms.
    """
    if len(samples) < FRAME_SIZE:
        return np.zeros((0, len(_BIN_HZ)), np.float32)
    frames = sliding_window_view(samples, FRAME_SIZE)[::HOP_SIZE]
    frames = frames - frames.mean(axis=1, keepdims=True)
    # The window is zero at its first sample, so that sample needs no emphasis.
    frames[:, 1:] -= _PRE_EMPHASIS * frames[:, :-1]
    spectra = np.fft.rfft(frames * _POVEY_WINDOW, _FFT_SIZE)
    return np.asarray(spectra.real**2 + spectra.imag**2, np.float32)


def band_levels_db(power: Floats, low_hz: float, high_hz: float) -> Floats:
    """Return each frame's level in a band, in dB relative to an RMS of 1.0, floored at -120."""
    weights = (_TO_MEAN_SQUARE * ((low_hz <= _BIN_HZ) & (high_hz > _BIN_HZ))).astype(np.float32)
    return np.asarray(10 * np.log10(np.maximum(power @ weights, 1e-12)), np.float32)


def log_mel(power: Floats, n_filters: int, low_hz: float = 20, high_hz: float = 8_000) -> Floats:
    """Return log mel filter bank energies, shape (n_frames, n_filters)."""
    energies = power @ _mel_filters(n_filters, low_hz, high_hz)
    return np.asarray(np.log(np.maximum(energies, np.finfo(np.float32).eps)), np.float32)


@cache
def _mel_filters(n_filters: int, low_hz: float, high_hz: float) -> Floats:
    edges = np.linspace(np.log1p(low_hz / 700), np.log1p(high_hz / 700), n_filters + 2)
    distance = np.abs(np.log1p(_BIN_HZ / 700)[:, None] - edges[1:-1]) / (edges[1] - edges[0])
    return np.asarray(np.maximum(1 - distance, 0), np.float32)
