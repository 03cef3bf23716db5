"""Keeps embeddings on disk, so that a second run over a corpus skips the costly step."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from voicecore.dsp.activity import Recording
from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats
from voicecore.engines.interfaces import Embedder


@dataclass(frozen=True, slots=True)
class CachedEmbedder:
    embedder: Embedder
    folder: Path

    @property
    def model_id(self) -> str:
        return self.embedder.model_id

    def embed(self, recording: Recording, band: Band) -> Floats:
        digest = hashlib.sha256(recording.samples.tobytes()).hexdigest()
        path = self.folder / self.model_id / f"{digest}-{band}"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(f".{os.getpid()}")
            partial.write_bytes(self.embedder.embed(recording, band).tobytes())
            partial.replace(path)
        return np.fromfile(path, np.float32)
