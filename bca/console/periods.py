"""Whole days in UTC, from one to another."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta


@dataclass(frozen=True, slots=True)
class Period:
    since: date | None = None
    until: date | None = None  # Included.

    @property
    def start(self) -> datetime | None:
        return datetime.combine(self.since, time(), UTC) if self.since else None

    @property
    def end(self) -> datetime | None:
        """The first moment that is not in the period."""
        return datetime.combine(self.until + timedelta(days=1), time(), UTC) if self.until else None

    def __contains__(self, moment: datetime) -> bool:
        return (self.since or date.min) <= moment.astimezone(UTC).date() <= (self.until or date.max)
