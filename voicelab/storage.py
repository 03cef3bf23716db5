"""Writes trained arrays in the form that voicecore reads."""

import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from voicelab.evaluation.outputs import replacing


def write_parameters(path: Path, arrays: Mapping[str, NDArray[np.generic]]) -> None:
    """Write an .npz file with no timestamps, since an engine's id is the hash of its file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array, allow_pickle=False)
