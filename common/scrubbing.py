"""Making a deletion reach the disk."""

import threading

from django.db import connection

# SQLite refuses a second checkpoint at once, and one erasure starts two, in different lanes.
_one_at_a_time = threading.Lock()


def overwrite_deleted_pages() -> bool:
    """SQLite zeroes what is deleted, but its write-ahead log keeps a copy until it is reset.

    Returns False if a reader kept the log from being reset.
    """
    with _one_at_a_time, connection.cursor() as cursor:
        busy, _, _ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy
