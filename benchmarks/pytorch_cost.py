"""Running the PyTorch baseline, wherever PyTorch is. It is no dependency of Sayso's."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np

from voicecore.audio import Samples
from voicecore.dsp.spectra import log_mel, power_spectra
from voicecore.engines.backend import unit
from voicecore.engines.neural import NeuralEmbedder

_VARIABLE = "SAYSO_BENCH_TORCH"
_SCRIPT = Path(__file__).with_name("pytorch_baseline.py")


class NoBaselineError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class PyTorchCost:
    speaker_ms: float
    words_ms: float


def pytorch_cost(weights: Path, clips: Sequence[Samples]) -> PyTorchCost:
    """Return the mean CPU time of a clip, once the baseline has shown that it did the work."""
    banks = [log_mel(power_spectra(samples), 80) for samples in clips]
    arrays: dict[str, Any] = {f"samples{n}": samples for n, samples in enumerate(clips)}
    arrays |= {f"banks{n}": each for n, each in enumerate(banks)}
    with tempfile.TemporaryDirectory() as folder:
        np.savez(file := Path(folder, "clips.npz"), **arrays)
        rows = [json.loads(line) for line in _run(weights, file).splitlines()]
    ours = NeuralEmbedder(weights)
    for row, each in zip(rows, banks, strict=True):
        likeness = unit(np.array(row["embedding"])) @ unit(ours.run_network(each))
        if not (likeness > 0.999 and row["text"].strip()):
            raise NoBaselineError("It gave another embedding than ONNX Runtime, or no words.")
    return PyTorchCost(*(mean(row[key] for row in rows) for key in ("speaker_ms", "words_ms")))


def _run(weights: Path, clips: Path) -> str:
    python = os.environ.get(_VARIABLE) or sys.executable
    advice = f"Set {_VARIABLE} to a Python that has torch, transformers and onnx."
    try:
        done = subprocess.run(  # noqa: S603
            [python, "-I", _SCRIPT, weights, clips],
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            capture_output=True,
            text=True,
            check=False,
        )
    except OSError as error:
        raise NoBaselineError(f"{python}: {error.strerror}. {advice}") from None
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2]
        raise NoBaselineError(f"{last_line}. {advice}")
    return done.stdout
