"""Making sense of an id that someone has pasted."""

from typing import Any

from django.db.models import QuerySet


def column_holding(pasted: str, table: QuerySet[Any], *columns: str) -> dict[str, str]:
    """Return the column that holds it and how it is spelt there, or else what matches nothing."""
    # Other tools print a serial number with colons, capitals and a leading zero.
    bare = pasted.lower().removeprefix("serial=").removeprefix("0x").replace(":", "")
    spellings = dict.fromkeys(filter(None, [pasted, pasted.lower(), bare, bare.lstrip("0")]))
    for column in columns:
        for spelling in spellings:
            if table.filter(**{column: spelling}).exists():
                return {column: spelling}
    return {columns[0]: pasted}
