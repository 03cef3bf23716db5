"""Recognises the model by what it makes of a fixed signal, on this very processor."""

from collections.abc import Callable

import numpy as np

from voicecore.audio import RATE_HZ, Samples
from voicecore.dsp.spectra import Floats

# The mean log probability of the word gap and of each letter.
_EXPECTED = (
    -6.2, -6.8, -7.1, -7.4, -6.9, -8.5, -8.3, -7.2, -8.5, -7.1, -8.5, -5.7, -7.4, -8.5,
    -8.0, -9.2, -8.2, -9.0, -8.6, -7.7, -8.4, -8.9, -8.7, -9.5, -12.0, -12.8, -11.2, -11.9,
)  # fmt: skip
_TOLERANCE = 0.7  # Rounding differs between processors, and moves them by about 0.1.


def passes_self_test(letters: Callable[[Samples], Floats]) -> bool:
    found = letters(_probe()).mean(axis=0)[-len(_EXPECTED) :]
    return bool(np.abs(found - _EXPECTED).mean() < _TOLERANCE)


def _probe() -> Samples:
    """A second of buzz with one gliding formant."""
    times = np.arange(RATE_HZ) / RATE_HZ
    phase = times * 130 % 1
    ringing = np.sin(2 * np.pi * (600 + 300 * np.sin(9 * times)) * phase / 130) * np.exp(-4 * phase)
    return np.asarray(ringing * np.sin(3 * np.pi * times) ** 2, np.float32)
