"""The rows of a listing, as spreadsheets and people save it."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from voicelab.errors import BadCorpusError

MAX_MEGABYTES = 64

_DELIMITERS = "\t,;|"
_LINES_ABOVE_HEADER = 100
_LINES_IN_A_CELL = 20
# Other names count only where the proper one is missing. Common Voice's are among them.
_OTHER_NAMES = {
    "path": ("file path", "filepath", "file", "file name", "filename", "audio", "wav"),
    "speaker": ("speaker id", "speakerid", "client id", "person"),
    "session": ("session id",),
    "text": ("transcript", "transcription", "sentence"),
}


def read_rows(listing: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row under the header with its line number. Column names are in lower case."""
    lines = io.StringIO(_text(listing), newline=None).readlines()
    try:
        place, delimiter, header = _find_header(lines, listing)
        place += 1
        while place < len(lines):
            cells, n_lines = _record(lines[place : place + _LINES_IN_A_CELL], delimiter, header)
            if any(cells) and _column_names(cells) != header:  # Joined files repeat the header.
                where = f"{listing}, line {place + 1}"
                yield place + 1, _by_column(cells, header, delimiter, where)
            place += n_lines
    except csv.Error as error:
        raise BadCorpusError(f"{listing} is not a table: {error}.") from error


def _text(listing: Path) -> str:
    try:
        with listing.open("rb") as file:
            content = file.read(MAX_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise BadCorpusError(f"{listing} cannot be read: {error.strerror}.") from error
    if len(content) > MAX_MEGABYTES * 2**20:
        raise BadCorpusError(f"{listing} is larger than {MAX_MEGABYTES} MB.")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadCorpusError(f"{listing} is a workbook: save it as CSV in UTF-8.")
    try:
        return content.decode(json.detect_encoding(content))  # UTF-8, -16 or -32, BOM or none.
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise BadCorpusError(f"{listing}, line {line}, is not Unicode: save it as UTF-8.") from None


def _find_header(lines: Sequence[str], listing: Path) -> tuple[int, str, list[str]]:
    """Whichever delimiter reveals a header is the right one."""
    for place, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
        for delimiter in _DELIMITERS:
            header = _column_names(_cells(line, delimiter))
            if "path" in header and "speaker" in header:
                for name in ("role", *_OTHER_NAMES):
                    if header.count(name) > 1:
                        raise BadCorpusError(f"{listing} has more than one column called {name}.")
                return place, delimiter, header
    raise BadCorpusError(f"{listing} needs a header with path and speaker, then rows.")


def _column_names(cells: Sequence[str]) -> list[str]:
    names = [re.sub(r"[\W_]+", " ", cell).strip().casefold() for cell in cells]
    for proper, others in _OTHER_NAMES.items():
        if found := next((name for name in (proper, *others) if name in names), None):
            names[names.index(found)] = proper
    return names


def _record(lines: Sequence[str], delimiter: str, header: Sequence[str]) -> tuple[list[str], int]:
    """Return the first record's cells, and the number of lines that it takes up.

    A quoted cell may run over several lines, but a transcript's lone quote must not swallow rows.
    """
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return _cells(lines[0], delimiter), 1
    swallowed = [line for cell in cells for line in cell.split("\n")[1:]]
    if any(line.count(delimiter) >= len(header) - 1 for line in swallowed):
        return _cells(lines[0], delimiter), 1
    return [cell.strip() for cell in cells], reader.line_num


def _cells(line: str, delimiter: str) -> list[str]:
    reader = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in next(reader)]


def _by_column(cells: list[str], header: list[str], delimiter: str, where: str) -> dict[str, str]:
    row = dict(zip(header, cells, strict=False))
    if delimiter != "\t" and any(surplus := cells[len(header) :]):
        if header[-1] != "text":
            raise BadCorpusError(
                f"{where}: there are more cells than columns. Quote any that holds {delimiter!r}."
            )
        row["text"] = f"{delimiter} ".join([row["text"], *filter(None, surplus)])
    return row
