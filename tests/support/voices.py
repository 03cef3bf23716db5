"""Synthetic voices, for tests that need arbitrary words spoken."""

from functools import cache

import numpy as np
import pytest
from numpy.typing import NDArray

from benchmarks.places import DOWNLOADS
from voicecore.errors import ModelUnavailableError
from voicelab.synthesis import synthesise

_unavailable: dict[str, str] = {}  # So that a stalled hub is waited for once, not by every test.


def say(voice: str, text: str) -> NDArray[np.float32]:
    """Return `text` spoken by "john" or "ljspeech" at 16 kHz, or skip the test."""
    if voice not in _unavailable:
        try:
            return _spoken(voice, text).copy()
        except ModelUnavailableError as error:
            _unavailable[voice] = str(error)
    pytest.skip(f"no synthetic voice here: {_unavailable[voice]}")


@cache
def _spoken(voice: str, text: str) -> NDArray[np.float32]:
    return synthesise(text, voice=voice, folder=DOWNLOADS)
