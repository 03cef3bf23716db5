"""A search as CSV or JSON, written a batch at a time."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

Batches = Iterable[Iterable[Mapping[str, object]]]

_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def as_csv(columns: Sequence[str], batches: Batches) -> Iterator[bytes]:
    yield "\ufeff".encode() + _lines([columns])  # Without the mark, Excel does not read UTF-8.
    for batch in batches:
        yield _lines([_cell(row[name]) for name in columns] for row in batch)


def as_json(batches: Batches) -> Iterator[bytes]:
    yield b"["
    separator = "\n"
    for batch in batches:
        if text := ",\n".join(json.dumps(row) for row in batch):
            yield (separator + text).encode()
            separator = ",\n"
    yield b"\n]\n"


def _lines(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode()


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value)
    is_formula = value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r", "\n"))
    return f"'{value}" if is_formula else value
