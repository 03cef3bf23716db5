"""After an erasure commits, a job clears the database's own copies of what it deleted."""

from typing import Any

from common import outbox
from common.errors import SaysoError
from common.scrubbing import overwrite_deleted_pages

_JOB = "scrub_database"


class DatabaseBusyError(SaysoError):
    code = "database_busy"
    status = 503


def scrub_later() -> None:
    outbox.enqueue(_JOB, {})


@outbox.handles(_JOB)
def _scrub(_payload: dict[str, Any]) -> None:
    if not overwrite_deleted_pages():
        raise DatabaseBusyError("A long read is keeping erased data in the write-ahead log.")
