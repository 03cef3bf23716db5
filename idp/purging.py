from typing import Any

from django.db.models import QuerySet

_BATCH = 500


def delete_in_batches(rows: QuerySet[Any]) -> None:
    """Delete in short transactions, so that logins go on meanwhile."""
    while batch := list(rows.values_list("pk", flat=True)[:_BATCH]):
        rows.filter(pk__in=batch).delete()
