"""How long a consent lasts."""

from datetime import datetime, timedelta

from common.errors import SaysoError

LONGEST = timedelta(days=365)
PERIODS = {365: "A year", 90: "90 days", 30: "30 days", 1: "A day"}


class BadPeriodError(SaysoError):
    code = "bad_period"


def chosen_period(days: str | None) -> timedelta:
    """Read a form's choice. A form that offers none gives what the terms say."""
    if days is None:
        return LONGEST
    if days not in map(str, PERIODS):
        raise BadPeriodError("Choose one of the periods on the page.")
    return timedelta(days=int(days))


def shorter_periods(end: datetime | None, *, now: datetime) -> dict[int, str]:
    return {
        days: label
        for days, label in PERIODS.items()
        if end is None or now + timedelta(days=days) < end
    }
