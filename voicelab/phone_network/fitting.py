"""Fits the network by Adam, on frames that are stretched, warped and masked at random."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from voicecore.dsp.spectra import Floats
from voicecore.words.model_files import Indices
from voicecore.words.network import CONTEXT, INPUT_SCALE, N_LAYERS, log_softmax
from voicelab.phone_network.examples import UNLABELLED, Example

_WIDTH, _BATCH, _GROUPS = 448, 512, 8
_RATE, _WARM_UP_STEPS, _DECAY = 2e-3, 100, 0.05
_MOMENTUM, _MEMORY = 0.9, 0.99
_PAUSES_KEPT = 0.25  # They are common and easy.


def fit_network(
    examples: Sequence[Example], *, n_classes: int, steps: int, seed: int = 0
) -> dict[str, NDArray[np.float16]]:
    rng = np.random.default_rng(seed)
    bands = np.concatenate([example.bands for example in examples]).astype(np.float32)
    labels = np.concatenate([example.labels for example in examples])
    wanted = (labels != UNLABELLED) & ((labels > 0) | (rng.random(len(labels)) < _PAUSES_KEPT))
    usable = np.flatnonzero(wanted)
    sizes = [len(CONTEXT) * bands.shape[1], *[_WIDTH] * (N_LAYERS - 1), n_classes]
    weights = [rng.normal(0, n**-0.5, (n, m)).astype(np.float32) for n, m in pairwise(sizes)]
    biases = [np.zeros(size, np.float32) for size in sizes[1:]]
    optimisers = [_Adam(array) for array in (*weights, *biases)]
    for step in range(steps):
        chosen = rng.choice(usable, _BATCH)
        gradients = _gradients(weights, biases, _inputs(bands, chosen, rng), labels[chosen])
        rate = _RATE * min((step + 1) / _WARM_UP_STEPS, 1 - step / steps)
        for optimiser, gradient in zip(optimisers, gradients, strict=True):
            optimiser.step(gradient, rate)
    counts = np.bincount(labels[usable], minlength=n_classes) + 1
    arrays = {"log_priors": np.log(counts / counts.sum())}
    arrays |= {f"weights{n}": array for n, array in enumerate(weights)}
    arrays |= {f"bias{n}": array for n, array in enumerate(biases)}
    return {name: array.astype(np.float16) for name, array in arrays.items()}


def _inputs(bands: Floats, chosen: Indices, rng: np.random.Generator) -> Floats:
    """Each frame gets another pace, and each group of them another vocal tract."""
    n_bands = bands.shape[1]
    offsets = np.rint(CONTEXT * np.exp(rng.normal(0, 0.15, (len(chosen), 1)))).astype(np.intp)
    windows = bands.take(chosen[:, None] + offsets, axis=0, mode="clip")
    places = np.arange(n_bands)
    moved = places + rng.normal(0, 0.6, (_GROUPS, 1)) * np.minimum(places / 8, 1)
    warps = np.maximum(1 - np.abs(places[:, None] - moved.clip(0, n_bands - 1)[:, None]), 0)
    warped = windows.reshape(_GROUPS, -1, n_bands) @ warps.astype(np.float32)
    windows = warped.reshape(windows.shape)
    shape = (len(chosen), 1, 1)
    windows += rng.normal(0, 0.3, shape) + rng.normal(0, 0.4, shape) * np.linspace(-1, 1, n_bands)
    windows *= np.abs(places - rng.uniform(0, n_bands, shape)) > rng.uniform(-1, 2, shape)
    return np.asarray(INPUT_SCALE * windows.reshape(len(chosen), -1), np.float32)


def _gradients(
    weights: list[Floats], biases: list[Floats], inputs: Floats, labels: Indices
) -> list[Floats]:
    """Of the mean cross-entropy: for each of the weights, then for each of the biases."""
    layers = [inputs]
    for matrix, bias in zip(weights[:-1], biases, strict=False):
        layers.append(np.maximum(layers[-1] @ matrix + bias, 0))
    error = np.exp(log_softmax(layers[-1] @ weights[-1] + biases[-1]))
    error[np.arange(len(labels)), labels] -= 1
    errors = [np.asarray(error / len(labels), np.float32)]
    for matrix, layer in zip(weights[:0:-1], layers[:0:-1], strict=True):
        errors.insert(0, errors[0] @ matrix.T * (layer > 0))
    of_weights = [layer.T @ error for layer, error in zip(layers, errors, strict=True)]
    return [*of_weights, *(error.sum(axis=0) for error in errors)]


class _Adam:
    """Changes its array in place."""

    def __init__(self, array: Floats) -> None:
        self._array = array
        self._mean, self._square = np.zeros_like(array), np.zeros_like(array)

    def step(self, gradient: Floats, rate: float) -> None:
        gradient += 1e-12  # Or a dead unit's averages decay into slow, denormal numbers.
        self._mean += (1 - _MOMENTUM) * (gradient - self._mean)
        self._square += (1 - _MEMORY) * (gradient * gradient - self._square)
        self._array *= 1 - rate * _DECAY
        self._array -= rate * self._mean / (np.sqrt(self._square) + 1e-8)
