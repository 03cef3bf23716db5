"""Making a deletion reach the disk."""

from django.db import connection


def overwrite_deleted_pages() -> bool:
    """SQLite zeroes what is deleted, but its write-ahead log keeps a copy until it is reset.

    Returns False if a reader kept the log from being reset.
    """
    with connection.cursor() as cursor:
        busy, _, _ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy
