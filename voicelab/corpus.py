"""A corpus is a folder of recordings, listed in its clips.tsv."""

import csv
import hashlib
import io
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from voicecore.audio import Samples, decode_file
from voicecore.errors import VoiceError
from voicelab.errors import BadCorpusError

_REQUIRED = ("path", "speaker", "role")
_DELIMITERS = "\t,;|"


class Role(StrEnum):
    ENROL = "enrol"
    TEST = "test"
    BACKGROUND = "background"
    ATTACKER = "attacker"


@dataclass(frozen=True, slots=True, kw_only=True)
class Clip:
    path: Path
    speaker: str
    role: Role
    text: str

    def decode(self) -> Samples:
        try:
            return decode_file(self.path)
        except VoiceError as error:
            raise BadCorpusError(f"{self.path}: {error}") from error


def read_corpus(folder: Path) -> list[Clip]:
    listing = folder / "clips.tsv"
    try:
        text = listing.read_text(encoding="utf-8-sig")
        clips = [_clip(folder, row, f"{listing}, line {line}") for line, row in _rows(text)]
    except OSError as error:
        raise BadCorpusError(f"{listing} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BadCorpusError(f"{listing} is not UTF-8 text: save it as UTF-8.") from error
    except csv.Error as error:
        raise BadCorpusError(f"{listing} is not a table: {error}.") from error
    if not clips:
        raise BadCorpusError(f"{listing} needs a header with path, speaker and role, then rows.")
    return clips


def _rows(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the rows under the header. Whichever delimiter reveals a header is the right one."""
    lines = io.StringIO(text).readlines()
    for number, line in enumerate(lines, start=1):
        for delimiter in _DELIMITERS:
            header = [name.lower() for name in _cells(line, delimiter)]
            if set(header).issuperset(_REQUIRED):
                # Line by line, so that a transcript's lone quote cannot swallow later rows.
                for row_number, row in enumerate(lines[number:], start=number + 1):
                    if any(cells := _cells(row, delimiter)):
                        yield row_number, dict(zip(header, cells, strict=False))
                return


def _cells(line: str, delimiter: str) -> list[str]:
    reader = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in next(reader)]


def _clip(folder: Path, row: dict[str, str], where: str) -> Clip:
    for name in _REQUIRED:
        if not row.get(name):
            raise BadCorpusError(f"{where}: the {name} is missing.")
    try:
        role = Role(row["role"].lower().replace("enroll", "enrol"))
    except ValueError:
        known = ", ".join(Role)
        raise BadCorpusError(f"{where}: the role {row['role']!r} is not one of {known}.") from None
    path = folder / row["path"].replace("\\", "/")
    if not path.is_file():
        raise BadCorpusError(f"{where}: there is no file {path}.")
    return Clip(path=path, speaker=row["speaker"].casefold(), role=role, text=row.get("text", ""))


def clip_digest(clip: Clip) -> str:
    """Enough to know the file again, and too little to say anything else about it."""
    with clip.path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:8]


def audio_files(folder: Path) -> list[Path]:
    return sorted(p for p in folder.rglob("*") if p.suffix.lower() in {".wav", ".flac", ".ogg"})
