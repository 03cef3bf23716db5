"""The engine that ships in the package: GMM supervectors, reduced to a few hundred numbers."""

import hashlib
from pathlib import Path

from voicecore.dsp.activity import Recording
from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats
from voicecore.engines.backend import unit
from voicecore.engines.cepstra import extract_features
from voicecore.engines.mixture import Mixture
from voicecore.engines.parameters import read_parameters, section

PARAMETERS_FILE = "builtin-extractors.npz"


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
        supervector = self._mixtures[band].supervector(extract_features(recording, band))
        return unit((supervector - self._centres[band]) @ self._axes[band])
