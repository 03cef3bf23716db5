"""A small network that tells phones apart, trained on accented and degraded speech too."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.engines.parameters import read_parameters

PARAMETERS = Path(__file__).parents[1] / "models" / "phone-network.npz"
CONTEXT = np.array([-16, -12, -9, -6, -4, -2, -1, 0, 1, 2, 4, 6, 9, 12, 16])  # Frames that it sees.
N_LAYERS = 4
N_CLASSES = 1 + 39 * 3  # A pause, and the three states of each phone.
INPUT_SCALE = 0.4  # Brings log energies to a spread of about 1.


class PhoneNetwork:
    def __init__(self, parameters: Mapping[str, Floats]) -> None:
        arrays = {name: np.asarray(array, np.float32) for name, array in parameters.items()}
        self._layers = [(arrays[f"weights{n}"], arrays[f"bias{n}"]) for n in range(N_LAYERS)]
        self._log_priors = arrays["log_priors"]

    def fits(self, bands: Floats) -> Floats:
        """Return each class's log likelihood over that of any sound, in nats.

        bands: as in Features.
        Returns: shape (n_classes, n_frames).
        """
        # Every second frame is scored, at half the cost, and the others are interpolated.
        places = np.arange(0, len(bands) + 1, 2)[:, None] + CONTEXT
        hidden = INPUT_SCALE * bands.take(places, axis=0, mode="clip").reshape(len(places), -1)
        for weights, bias in self._layers[:-1]:
            hidden = np.maximum(hidden @ weights + bias, 0)
        weights, bias = self._layers[-1]
        scored = log_softmax(hidden @ weights + bias) - self._log_priors
        frames = np.arange(len(bands))
        return np.ascontiguousarray((scored[frames // 2] + scored[(frames + 1) // 2]).T / 2)


def log_softmax(logits: Floats) -> Floats:
    # The floor keeps the exponentials out of the denormal range, where arithmetic is slow.
    shifted = np.maximum(logits - logits.max(axis=1, keepdims=True), -30)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True)))


@cache
def shipped_network() -> PhoneNetwork:
    return PhoneNetwork(read_parameters(PARAMETERS))
