"""CAM++ speaker embeddings (3D-Speaker, Apache-2.0) on ONNX Runtime."""

from pathlib import Path

import numpy as np
import onnxruntime

from voicecore.dsp.activity import Recording, analyse
from voicecore.dsp.bandwidth import Band
from voicecore.dsp.channels import telephone_band
from voicecore.dsp.spectra import FRAMES_PER_SECOND, Floats, log_mel
from voicecore.engines.backend import unit
from voicecore.errors import ModelUnavailableError

_PAUSE_KEPT_SECONDS = 0.2
_LONGEST_PIECE = 20 * FRAMES_PER_SECOND  # Bounds the network's memory on long files.


class NeuralEmbedder:
    model_id = "campplus-zh-en-1"

    def __init__(self, weights: Path) -> None:
        if not weights.is_file():
            raise ModelUnavailableError(f"The speaker model {weights} does not exist.")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4  # Its errors reach the caller as exceptions.
        try:
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no other base.
            raise ModelUnavailableError(f"The speaker model {weights} is not ONNX.") from error

    def embed(self, recording: Recording, band: Band) -> Floats:
        if band is Band.NARROW:
            recording = analyse(telephone_band(recording.samples))
        banks = log_mel(recording.power[recording.near_activity(_PAUSE_KEPT_SECONDS)], 80)
        pieces = np.array_split(banks, -(-len(banks) // _LONGEST_PIECE))
        return unit(np.sum([unit(self.run_network(piece)) for piece in pieces], axis=0))

    def run_network(self, banks: Floats) -> Floats:
        """Return the raw embedding of log mel filter banks of shape (n_frames, 80)."""
        (embedding,) = self._session.run(None, {"x": (banks - banks.mean(axis=0))[None]})
        return np.asarray(embedding[0], np.float32)
