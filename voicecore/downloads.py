"""Fetch pinned model files from Hugging Face. Loads no speech library."""

import hashlib
import os
import queue
import tempfile
import threading
import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

import httpx

from voicecore.errors import ModelUnavailableError

# A hub that delivers less than one chunk in this time counts as stalled.
STALL_SECONDS = 8.0
# Once this long has shown its pace, a download that would take over LONGEST_SECONDS is given up.
TRIAL_SECONDS, LONGEST_SECONDS = 15.0, 900.0
_CHUNK_BYTES = 32 * 1024


@dataclass(frozen=True, slots=True)
class HubFile:
    repository: str
    revision: str
    path: str
    sha256: str
    size: int  # In bytes.

    @property
    def url(self) -> str:
        endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
        return f"{endpoint}/{self.repository}/resolve/{self.revision}/{self.path}"


def fetch(file: HubFile, folder: Path) -> Path:
    """Return the file's path in `folder`, downloading it unless an intact copy is there.

    Raises ModelUnavailableError, with the cause, and then leaves no partial file behind.
    """
    # The hash keeps apart files of the same name from other repositories or revisions.
    target = folder / f"{file.sha256[:12]}-{PurePosixPath(file.path).name}"
    try:
        if not is_intact(target, file):
            _download(file, target)
    except (httpx.HTTPError, httpx.InvalidURL, OSError, _DownloadError) as error:
        raise ModelUnavailableError(
            f"Could not download {file.path} from {file.repository}: "
            f"{str(error).rstrip('.') or type(error).__name__}."
        ) from error
    return target


class _DownloadError(Exception):
    pass


def is_intact(path: Path, file: HubFile) -> bool:
    if not path.is_file() or path.stat().st_size != file.size:
        return False
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256


def _download(file: HubFile, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as scratch:
        partial = Path(scratch) / target.name
        with partial.open("wb") as output:
            _copy(file, output)
        if not is_intact(partial, file):
            raise _DownloadError("its size or SHA-256 is not the pinned one")
        partial.replace(target)


def _copy(file: HubFile, output: IO[bytes]) -> None:
    started = time.monotonic()
    with closing(_chunks(file.url)) as chunks:
        for chunk in chunks:
            output.write(chunk)
            if output.tell() > file.size:
                raise _DownloadError(f"it is larger than the pinned {file.size} bytes")
            seconds = time.monotonic() - started
            if seconds > TRIAL_SECONDS and seconds * file.size > LONGEST_SECONDS * output.tell():
                rate = output.tell() / seconds / 1_000
                raise _DownloadError(f"at {rate:.0f} kB a second, it would take too long")


def _chunks(url: str) -> Generator[bytes]:
    """Yield the body, read on a thread so that one deadline covers every kind of stall.

    httpx's timeouts leave out name resolution, and restart for each address, redirect and byte.
    """
    received: queue.SimpleQueue[bytes | Exception | None] = queue.SimpleQueue()
    abandoned = threading.Event()

    def read() -> None:
        try:
            with httpx.stream(
                "GET", url, follow_redirects=True, timeout=STALL_SECONDS + 1
            ) as reply:
                if reply.status_code != httpx.codes.OK:
                    raise _DownloadError(f"the hub answered HTTP {reply.status_code}")
                for chunk in reply.iter_bytes(_CHUNK_BYTES):
                    if abandoned.is_set():
                        return
                    received.put(chunk)
            received.put(None)
        except Exception as error:  # Raised again on the caller's thread.
            received.put(error)

    threading.Thread(target=read, name="model-download", daemon=True).start()
    try:
        while (item := received.get(timeout=STALL_SECONDS)) is not None:
            if isinstance(item, Exception):
                raise item
            yield item
    except queue.Empty:
        raise _DownloadError(f"the hub stalled for {STALL_SECONDS:g} s") from None
    finally:
        abandoned.set()
