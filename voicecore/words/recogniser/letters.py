"""Runs wav2vec 2.0 on ONNX Runtime."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voicecore.audio import RATE_HZ, Samples
from voicecore.dsp.spectra import Floats
from voicecore.errors import SelfTestError
from voicecore.inference import open_session
from voicecore.memory import make_room
from voicecore.words.recogniser import GRAPH_FILE
from voicecore.words.recogniser.selftest import passes_self_test

_STEP_SIZE, _STEP_OVERLAP = 320, 80
STEP_SECONDS = _STEP_SIZE / RATE_HZ
_BLOCK_STEPS = 8
_WINDOW_SIZE, _WINDOW_HOP = 10, 5
# Attention costs the square of the length, so a long recording is heard in overlapping pieces.
_PIECE_STEPS, _CONTEXT_STEPS = 320, 32
_MOST_MB = 30  # For a piece.


class Recogniser:
    def __init__(self, folder: Path) -> None:
        failure = SelfTestError(
            f"The words model failed its self-test. Delete {folder}, and it will be fetched again."
        )
        try:
            self._session = open_session(folder / GRAPH_FILE)
            passed = passes_self_test(self.letters)
        except Exception as error:  # ONNX Runtime's errors share no other base.
            raise failure from error
        if not passed:
            raise failure

    def letters(self, samples: Samples) -> Floats:
        """Return log probabilities, of shape (n_steps, len(spelling.ALPHABET))."""
        n_steps = -(-len(samples) // _STEP_SIZE)
        size = -(-n_steps // -(-n_steps // _PIECE_STEPS))
        pieces = []
        for start in range(0, n_steps, size):
            first, last = max(start - _CONTEXT_STEPS, 0), start + size + _CONTEXT_STEPS
            heard = self._run(samples[first * _STEP_SIZE : last * _STEP_SIZE])
            pieces.append(heard[start - first :][:size])
        return np.concatenate(pieces)[:n_steps]

    def _run(self, samples: Samples) -> Floats:
        block_size = _BLOCK_STEPS * _STEP_SIZE
        level = (samples - samples.mean()) / (samples.std() + 1e-9)
        padded = np.pad(level, (0, -len(level) % block_size + _STEP_OVERLAP))
        blocks = sliding_window_view(padded, block_size + _STEP_OVERLAP)[::block_size]
        windows = sliding_window_view(blocks, _WINDOW_SIZE, axis=1)[:, ::_WINDOW_HOP]
        make_room(_MOST_MB)
        (letters,) = self._session.run(None, {"blocks": np.ascontiguousarray(windows, np.float32)})
        return np.asarray(letters, np.float32)


@cache
def load_recogniser(folder: Path) -> Recogniser:
    return Recogniser(folder)
