"""Reads the trained arrays that ship in the package."""

import zipfile
import zlib
from pathlib import Path

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.errors import ModelUnavailableError


def read_parameters(path: Path) -> dict[str, Floats]:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            return {name: archive[name].astype(np.float32) for name in archive}
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ModelUnavailableError(f"{path.name} is missing or damaged: reinstall.") from error


def section(parameters: dict[str, Floats], name: str) -> dict[str, Floats]:
    """Return the arrays called `name.something`, by their short names."""
    prefix = f"{name}."
    return {k.removeprefix(prefix): v for k, v in parameters.items() if k.startswith(prefix)}
