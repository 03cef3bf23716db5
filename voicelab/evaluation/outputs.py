"""Files that a long run will write: checked before it starts, and replaced only whole."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from voicelab.corpus.folders import is_recording
from voicelab.errors import BadOutputError


def require_writable(
    outputs: Sequence[Path], *, inputs: Iterable[Path] = (), new_folder: Path | None = None
) -> None:
    """`new_folder` need not exist, since the run will make it once it has something to write."""
    files = [path for path in outputs if not _is_stream(path)]
    to_make = _missing(new_folder.resolve()) if new_folder else []
    if len({*to_make, *(path.resolve() for path in files)}) < len(to_make) + len(files):
        raise BadOutputError("Give each output a file of its own.")
    for path in files:
        folder = path.resolve().parent
        with _explaining(path):
            tempfile.TemporaryFile(dir=to_make[-1].parent if folder in to_make else folder).close()
    existing = [path for path in files if path.exists()]
    # By identity, since links and letter case give one file many names.
    read = {_identity(path) for path in inputs if path.exists()} if existing else set()
    for path in existing:
        if _identity(path) in read or is_recording(path):
            raise BadOutputError(f"{path} is an input: choose another name for the output.")
        if not os.access(path, os.W_OK):
            raise BadOutputError(f"{path} cannot be written: it is read-only.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a draft to write, which then takes the file's place."""
    if _is_stream(path):
        yield path
        return
    target = path.resolve()
    with _explaining(path), tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as scratch:
        draft = Path(scratch) / target.name
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadOutputError(f"{path} cannot be written: {error.strerror}.") from error


def _missing(folder: Path) -> list[Path]:
    """Return the folders that making this one would make, from the innermost out."""
    return [each for each in (folder, *folder.parents) if not each.exists()]


def _is_stream(path: Path) -> bool:
    """A pipe or a device is not ours to replace."""
    return path.is_fifo() or path.is_char_device()


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
