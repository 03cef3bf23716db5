"""Remakes the BCA's probes: `python -m voicelab.inspection_clips bca/inspection/clips MODELS`."""

import json
import sys
import wave
from pathlib import Path

import numpy as np

from voicecore.audio import RATE_HZ
from voicelab.synthesis import synthesise


def make_clips(folder: Path, models: Path) -> None:
    """Speak each entry of the folder's clips.json. The voices are downloaded to `models`."""
    for name, clip in json.loads((folder / "clips.json").read_bytes()).items():
        samples = synthesise(clip["text"], voice=clip["voice"], folder=models)
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
            file.writeframes(np.round(samples * 32767).astype("<i2").tobytes())


if __name__ == "__main__":
    make_clips(*map(Path, sys.argv[1:]))
