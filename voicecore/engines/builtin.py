"""The engine that ships in the package: GMM supervectors, reduced to a few hundred numbers."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from voicecore.dsp.activity import Recording
from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats, log_mel
from voicecore.engines.backend import unit
from voicecore.engines.mixture import Mixture
from voicecore.engines.parameters import read_parameters, section

PARAMETERS_FILE = "builtin-extractors.npz"


@dataclass(frozen=True, slots=True)
class _FrontEnd:
    low_hz: float
    high_hz: float
    n_filters: int
    n_cepstra: int
    n_deltas: int


_FRONT_ENDS = {
    Band.WIDE: _FrontEnd(40, 7_600, 64, 40, 30),
    Band.NARROW: _FrontEnd(330, 3_350, 40, 28, 20),
}


class BuiltinEmbedder:
    def __init__(self, path: Path) -> None:
        parameters = read_parameters(path)
        self._mixtures = {band: Mixture(**section(parameters, f"{band}.mixture")) for band in Band}
        self._centres = {band: parameters[f"{band}.centre"] for band in Band}
        self._axes = {
            band: parameters[f"{band}.axes"] * parameters[f"{band}.scales"] for band in Band
        }
        # Retraining makes old voiceprints meaningless, so it changes the id by itself.
        self.model_id = f"gmm-1-{hashlib.sha256(path.read_bytes()).hexdigest()[:12]}"

    def embed(self, recording: Recording, band: Band) -> Floats:
        supervector = self._mixtures[band].supervector(cepstra(recording, band))
        return unit((supervector - self._centres[band]) @ self._axes[band])


def cepstra(recording: Recording, band: Band) -> Floats:
    """Return mel cepstra and their slopes for the active frames, shape (n_active, n_features)."""
    front = _FRONT_ENDS[band]
    banks = log_mel(recording.power, front.n_filters, front.low_hz, front.high_hz)
    static = banks @ _cosines(front.n_filters, front.n_cepstra)
    padded = np.pad(static[:, : front.n_deltas], ((2, 2), (0, 0)), "edge")
    slopes = (2 * (padded[4:] - padded[:-4]) + padded[3:-1] - padded[1:-3]) / 10
    static = static[recording.active]
    # A microphone adds a constant to every frame's cepstrum, and the mean takes it away.
    return np.hstack([static - static.mean(axis=0), slopes[recording.active]])


@cache
def _cosines(n_filters: int, n_cepstra: int) -> Floats:
    angles = np.pi / n_filters * np.outer(np.arange(n_filters) + 0.5, np.arange(n_cepstra))
    return np.asarray(np.cos(angles), np.float32)
