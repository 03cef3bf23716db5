"""Pages of a search, newest first, each of which costs the same however large the table is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Generic, TypeVar

from django.db.models import Model, Q, QuerySet, TextField
from django.db.models.functions import Cast

from bca.console.periods import Period

Row = TypeVar("Row", bound=Model)
Place = tuple[datetime, Any]  # A row's time and primary key.

PAGE_SIZE = 50
REACH = 10_000  # The most rows that one page looks through.
_EXPORT_BATCH = 500


@dataclass(frozen=True, slots=True)
class Page(Generic[Row]):
    rows: list[Row]
    last: Place | None  # Where the next page starts, if there is more to look through.
    is_full: bool


@dataclass(frozen=True, kw_only=True)
class Search(Generic[Row]):
    table: QuerySet[Row]
    time_field: str
    period: Period
    indexed: Mapping[str, str]  # Columns that have an index, with the values wanted.
    rest: Q = field(default_factory=Q)

    def page(self, after: Place | None = None, *, size: int = PAGE_SIZE) -> Page[Row]:
        """Walk the index that reaches furthest back, and test the other conditions row by row."""
        walks: list[dict[str, str]] = [{name: value} for name, value in self.indexed.items()]
        edges = [(self._edge(walk, after), walk) for walk in walks or [{}]]
        edge, walk = min(edges, key=lambda each: (each[0] is not None, each[0] or ()))
        others = {name: value for name, value in self.indexed.items() if name not in walk}
        matching = without_index(self._between(after, edge).filter(self.rest, **walk), **others)
        rows = list(matching[: size + 1])
        if len(rows) > size:
            return Page(rows[:size], self._place(rows[size - 1]), is_full=True)
        return Page(rows, edge, is_full=False)

    def batches(self) -> Iterator[list[Row]]:
        """Yield everything that matches, holding no query open in between."""
        page = self.page(size=_EXPORT_BATCH)
        yield page.rows
        while page.last:
            page = self.page(page.last, size=_EXPORT_BATCH)
            yield page.rows

    def place_of(self, key: str) -> Place | None:
        try:
            row = self.table.filter(pk=key).first()
        except ValueError:  # Not a number.
            return None
        return self._place(row) if row else None

    def _place(self, row: Row) -> Place:
        return getattr(row, self.time_field), row.pk

    def _edge(self, walk: Mapping[str, str], after: Place | None) -> Place | None:
        places = self._between(after, None).filter(**walk).values_list(self.time_field, "pk")
        return next(iter(places[REACH - 1 : REACH]), None)

    def _between(self, after: Place | None, edge: Place | None) -> QuerySet[Row]:
        # One bound at each end: of two, the database may seek to the looser.
        time, rows = self.time_field, self.table
        start, end = self.period.start, self.period.end
        if after and not (end and end <= after[0]):
            rows = rows.filter(**{f"{time}__lte": after[0]})
            rows = rows.exclude(**{time: after[0], "pk__gte": after[1]})
        elif end:
            rows = rows.filter(**{f"{time}__lt": end})
        if edge:
            rows = rows.filter(**{f"{time}__gte": edge[0]})
            rows = rows.exclude(**{time: edge[0], "pk__lt": edge[1]})
        elif start:
            rows = rows.filter(**{f"{time}__gte": start})
        return rows.order_by(f"-{time}", "-pk")


def without_index(rows: QuerySet[Row], **wanted: str) -> QuerySet[Row]:
    """Filter in a way that keeps the database from choosing these columns' indexes."""
    hidden = {f"plain_{name}": Cast(name, TextField()) for name in wanted}
    aliased: QuerySet[Row] = rows.alias(**hidden)
    return aliased.filter(**{f"plain_{name}": wanted[name] for name in wanted})
