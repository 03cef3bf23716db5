"""Reading an untrusted ZIP in memory, under limits, whichever program last packed it."""

import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import PurePosixPath, PureWindowsPath

from voicesig.verification.errors import DeceptiveBundleError, UnreadableFileError
from voicesig.verification.report import quoted

MAX_ENTRIES = 2_000
MAX_UNPACKED_BYTES = 512 * 2**20

_ENTRY_MARK = b"PK\x01\x02"
_ENCRYPTED = 0x1
_LITTER = {"__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".directory"}


class Archive:
    """The files of a ZIP, less what file managers add. Names have forward slashes."""

    def __init__(self, data: bytes) -> None:
        # Counted on the raw bytes, as listing a million entries would itself take long.
        if data.count(_ENTRY_MARK) > MAX_ENTRIES:
            raise UnreadableFileError(f"This ZIP holds more than {MAX_ENTRIES:,} files.")
        with _refusing_damage():
            self._zip = zipfile.ZipFile(BytesIO(data))
        self._entries = _by_name(self._zip.infolist())
        if sum(entry.file_size for entry in self._entries.values()) > MAX_UNPACKED_BYTES:
            raise UnreadableFileError(
                f"This ZIP unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MiB."
            )
        self._unread = set(self._entries)

    @property
    def unread(self) -> list[str]:
        return sorted(self._unread)

    def read(self, name: str, *, max_bytes: int) -> bytes | None:
        if not (entry := self._entries.get(name)):
            return None
        if entry.file_size > max_bytes:
            raise UnreadableFileError(f"{quoted(name)} is larger than a bundle allows.")
        if entry.flag_bits & _ENCRYPTED:
            raise UnreadableFileError("This ZIP has a password. Pack it again without one.")
        # The standard library unpacks the other methods with no bound on their output.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnreadableFileError("This ZIP uses an unusual compression. Pack it with Deflate.")
        self._unread.discard(name)
        with _refusing_damage(), self._zip.open(entry) as member:
            return member.read(entry.file_size + 1)  # Without a size, it trusts the stream's.


def _by_name(entries: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    files, seen = {}, set()
    for entry in entries:
        path = _plain_path(entry)
        is_folder = entry.filename.endswith(("/", "\\"))
        if is_folder or any(part.lower() in _LITTER or part[:2] == "._" for part in path.parts):
            continue
        # As Windows and macOS compare names.
        on_disk = tuple(
            unicodedata.normalize("NFC", part).casefold().rstrip(". ") for part in path.parts
        )
        if on_disk in seen:
            raise DeceptiveBundleError(
                f"This ZIP holds two files named {quoted(str(path))}, so what you see on "
                "unpacking it may not be what was checked."
            )
        seen.add(on_disk)
        files[str(path)] = entry
    return files


def _plain_path(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.orig_filename
    path = PurePosixPath(name.replace("\\", "/"))
    is_link = stat.S_ISLNK(entry.external_attr >> 16)
    if is_link or "\0" in name or ".." in path.parts or PureWindowsPath(name).anchor:
        raise DeceptiveBundleError(
            f"This ZIP holds {quoted(name)}, which points outside its own folder. Do not unpack it."
        )
    return path


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        struct.error,
        EOFError,
        ValueError,
        OverflowError,
        NotImplementedError,
    ):
        raise UnreadableFileError("This ZIP is damaged or cut short. Get it again.") from None
