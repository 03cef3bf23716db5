"""CAM++ speaker embeddings (3D-Speaker, Apache-2.0) on ONNX Runtime."""

from pathlib import Path

import numpy as np

from voicecore.dsp.activity import Recording
from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import FRAMES_PER_SECOND, Floats, log_mel
from voicecore.engines.backend import unit
from voicecore.engines.network import open_network
from voicecore.memory import make_room

_PAUSE_KEPT_SECONDS = 0.2
_LONGEST_PIECE = 15 * FRAMES_PER_SECOND  # Bounds the network's memory on long files.
_MB_A_SECOND = 4
_FILTERS_BELOW_4_KHZ = 60
# What lies this far under a filter's mean is the room or a noise gate, and not the voice.
_FLOOR_DB = -25


class NeuralEmbedder:
    model_id = "campplus-zh-en-2"

    def __init__(self, weights: Path) -> None:
        self._session, self.rectified = open_network(weights)

    def embed(self, recording: Recording, band: Band) -> Floats:
        speech = recording.power[recording.near_activity(_PAUSE_KEPT_SECONDS)]
        energies = np.exp(log_mel(speech, 80))
        banks = np.log(energies + energies.mean(axis=0) * 10 ** (_FLOOR_DB / 10))
        if band is Band.NARROW:
            # The skirts of a telephone's filter stay: the network hears the voice in them too.
            banks[:, _FILTERS_BELOW_4_KHZ:] = 0
        pieces = np.array_split(banks, -(-len(banks) // _LONGEST_PIECE))
        return unit(np.sum([unit(self.run_network(piece)) for piece in pieces], axis=0))

    def run_network(self, banks: Floats) -> Floats:
        """Return the raw embedding of log mel filter banks of shape (n_frames, 80)."""
        make_room(_MB_A_SECOND * len(banks) / FRAMES_PER_SECOND)
        (embedding,) = self._session.run(None, {"x": (banks - banks.mean(axis=0))[None]})
        return np.asarray(embedding[0], np.float32)
