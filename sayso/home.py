"""Where an instance keeps its files. Nothing is written anywhere else."""

import os
from pathlib import Path


def home_folder() -> Path:
    return Path(os.environ.get("SAYSO_HOME") or ".sayso").expanduser().resolve()


def models_folder() -> Path:
    return Path(os.environ.get("SAYSO_MODELS") or home_folder() / "models").expanduser().resolve()
