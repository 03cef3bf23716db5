"""Where the neural engine's weights come from. Loads no speech library."""

import os
from pathlib import Path

from voicecore.downloads import HubFile, fetch
from voicecore.errors import ModelUnavailableError

SETTING = "SAYSO_SPEAKER_MODEL"
CAMPPLUS = HubFile(
    repository="csukuangfj/speaker-embedding-models",
    revision="0743f301363dec56491a490f6d6cbc9d67f9a3bf",
    path="3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
    sha256="aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2",
    size=28_281_164,
)


def fetch_speaker_model(folder: Path) -> Path:
    """Return the operator's own file, or else the pinned one, downloaded once into `folder`."""
    return chosen_speaker_model() or fetch(CAMPPLUS, folder)


def chosen_speaker_model() -> Path | None:
    if not (chosen := os.environ.get(SETTING)):
        return None
    path = Path(chosen).expanduser()
    if not path.is_file():
        raise ModelUnavailableError(f"{SETTING} names {path}, which is not a file.")
    return path.resolve()
