"""Files that hold keys: readable by their owner only, and on disk whole or not at all."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path


def write_secret(path: Path, content: bytes) -> None:
    """Raise FileExistsError rather than overwrite."""
    staged = _stage(path, content)
    try:
        path.hardlink_to(staged)
    except FileExistsError:
        raise
    except OSError:  # A memory stick's file system has no links.
        path.touch(0o600, exist_ok=False)
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)
    _sync(path.parent)


def replace_secret(path: Path, content: bytes) -> None:
    path = path.resolve()  # Whoever keeps it elsewhere, behind a link, backs up that file.
    staged = _stage(path, content)
    if path.exists():  # A command run as root must not take the file from the server's user.
        with suppress(PermissionError):
            os.chown(staged, path.stat().st_uid, path.stat().st_gid)
    staged.replace(path)
    _sync(path.parent)


def _stage(path: Path, content: bytes) -> Path:
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:  # Mode 0600.
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return Path(file.name)


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
