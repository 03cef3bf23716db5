"""Writing the whole log as JSON Lines, in constant memory."""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain, islice
from typing import Any

from django.db.models import Q, QuerySet
from pydantic_core import to_json

from bca.log import checkpoints
from bca.log.format import VERSION, Entry, RecordType, encode_time, leaf_hash
from bca.log.models import Record, SignedCheckpoint

_CHUNK = 1000
# Earlier checkpoints only narrow down where a log was changed, and each takes time to check.
_MOST_CHECKPOINTS = 1000

_Row = tuple[Any, str, datetime, str, bytes, str]


class Export:
    """The log up to a checkpoint. Iterate once, for chunks of whole lines."""

    def __init__(self, now: datetime) -> None:
        # The rows are read as of one moment. An erasure just before it must be in the export too.
        while True:
            self.checkpoint = checkpoints.current(now)
            self._rows = _start_reading(self.checkpoint.size)
            later = Q(index=None) | Q(index__gte=self.checkpoint.size)
            if not Record.objects.filter(later, type=RecordType.BODIES_ERASED).exists():
                break
            del self._rows  # SQLite keeps a connection at one moment while a read is open.

    def __iter__(self) -> Iterator[bytes]:
        signers = [checkpoints.chain_pem(each) for each in checkpoints.signers()]
        extras: dict[int, dict[str, object]] = {
            size - 1: {"checkpoint": note} for size, note in _spread(self.checkpoint.size)
        }
        head = {"checkpoint": self.checkpoint.note, "signers": signers}
        extras.setdefault(0, {})["export"] = head
        while rows := list(islice(self._rows, _CHUNK)):
            yield b"\n".join([*(_line(row, extras.get(row[0])) for row in rows), b""])


def export_chunks(*, now: datetime) -> Iterator[bytes]:
    yield from Export(now)


def entries(records: QuerySet[Record]) -> Iterator[Entry]:
    """Yield those that have their place in the tree, in that order."""
    rows = records.exclude(index=None).order_by("index")
    for index, kind, time, body in rows.values_list("index", "type", "time", "body").iterator():
        yield Entry(index or 0, kind, encode_time(time), body)


def _start_reading(size: int) -> Iterator[_Row]:
    records = Record.objects.filter(index__lt=size).order_by("index")
    columns = ("index", "type", "time", "commitment", "salt", "body")
    rows: Iterator[Any] = records.values_list(*columns).iterator(_CHUNK)
    return chain([next(rows)], rows)


def _spread(size: int) -> Iterator[tuple[int, str]]:
    earlier = SignedCheckpoint.objects.filter(size__lt=size).order_by("size")
    due = 0
    for at, note in earlier.values_list("size", "note").iterator():
        if at >= due:
            due = at + size // _MOST_CHECKPOINTS + 1
            yield at, note


def _line(row: _Row, extra: dict[str, object] | None) -> bytes:
    index, kind, moment, commitment, salt, body = row
    time = encode_time(moment)
    line = {
        "version": VERSION,
        "index": index,
        "type": kind,
        "time": time,
        "commitment": commitment,
        "salt": salt.hex(),
        "body": body,
        "leaf_hash": leaf_hash(kind, time, commitment).hex(),
    }
    return to_json(line | extra if extra else line)
