"""The tallies of a period, laid out as bars. Lengths are percentages of the plot."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count

from django.db.models import Sum
from django.utils.dateformat import format as format_date

from bca.console.models import Tally
from bca.log.format import RecordType

# The longest period, in days, that is drawn by each unit.
_UNITS = (("day", 62), ("week", 370), ("month", 5 * 366), ("year", date.max.toordinal()))
_SERIES_NAMES = {
    "accepted": "Accepted",
    "rejected": "Rejected",
    "other": "Other outcomes",
    "suspensions": "Suspensions",
    "outages": "Outages",
}
_BAR_SHARE = 0.72


@dataclass(frozen=True, slots=True)
class Span:
    """The days of one bar."""

    since: date
    until: date
    counts: dict[str, int]

    @property
    def uses(self) -> int:
        return self.counts["accepted"] + self.counts["rejected"] + self.counts["other"]

    @property
    def label(self) -> str:
        last = format_date(self.until, "j M Y")
        if self.since == self.until:
            return last
        first = format_date(self.since, "j M" if self.since.year == self.until.year else "j M Y")
        return f"{first} to {last}"


@dataclass(frozen=True, slots=True)
class Bar:
    series: str
    title: str
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    totals: list[tuple[str, str, int]]  # Each series, its name and its sum.
    top: int
    bars: list[Bar]

    @property
    def middle(self) -> int:
        return self.top // 2


@dataclass(frozen=True, slots=True)
class Figures:
    unit: str
    spans: list[Span]

    @property
    def whole(self) -> Span:
        counts = {name: sum(span.counts[name] for span in self.spans) for name in _SERIES_NAMES}
        return Span(self.spans[0].since, self.spans[-1].until, counts)

    @property
    def eventful(self) -> list[Span]:
        return [span for span in reversed(self.spans) if any(span.counts.values())]

    @property
    def charts(self) -> list[Chart]:
        return [
            self._chart("Uses", "accepted", "rejected", "other"),
            self._chart("Rejections", "rejected"),
            self._chart("Suspensions and outages", "suspensions", "outages"),
        ]

    def _chart(self, title: str, *series: str) -> Chart:
        top = _round_top(max(sum(span.counts[name] for name in series) for span in self.spans))
        slot, bars = 100 / len(self.spans), []
        for place, span in enumerate(self.spans):
            x, y = (place + (1 - _BAR_SHARE) / 2) * slot, 100.0
            for name in filter(span.counts.get, series):
                height = 100 * span.counts[name] / top
                y -= height
                label = f"{span.label}. {_SERIES_NAMES[name]}: {span.counts[name]:,}"
                bars.append(Bar(name, label, x, y, slot * _BAR_SHARE, height))
        totals = [(name, _SERIES_NAMES[name], self.whole.counts[name]) for name in series]
        return Chart(title, totals, top, bars)


def figures(since: date, until: date, *, service: str = "") -> Figures:
    unit = next(unit for unit, longest in _UNITS if (until - since).days < longest)
    tallies = Tally.objects.filter(day__range=(since, until))
    tallies = tallies.filter(service=service) if service else tallies
    sums = tallies.values_list("day", "type", "outcome").annotate(total=Sum("count"))
    counts: Counter[tuple[date, str]] = Counter()
    for day, kind, outcome, total in sums:
        counts[max(since, _first_day(day, unit)), _series(kind, outcome)] += total
    spans = [
        Span(first, last, {name: counts[first, name] for name in _SERIES_NAMES})
        for first, last in _spans(since, until, unit)
    ]
    return Figures(unit, spans)


def _series(kind: str, outcome: str) -> str:
    if kind == RecordType.USE_CONCLUDED:
        return {"accept": "accepted", "reject": "rejected"}.get(outcome, "other")
    return "suspensions" if kind == RecordType.SERVICE_SUSPENDED else "outages"


def _first_day(day: date, unit: str) -> date:
    return {
        "day": day,
        "week": day - timedelta(days=day.weekday()),
        "month": day.replace(day=1),
        "year": day.replace(month=1, day=1),
    }[unit]


def _spans(since: date, until: date, unit: str) -> Iterator[tuple[date, date]]:
    longest = timedelta(days={"day": 1, "week": 7, "month": 31, "year": 366}[unit])
    while since <= until:
        following = _first_day(_first_day(since, unit) + longest, unit)
        yield since, min(until, following - timedelta(days=1))
        since = following


def _round_top(highest: int) -> int:
    """Return a round, even number, so that the middle of the scale is a whole one."""
    tops = (step * 10**power for power in count() for step in (2, 4, 6, 8, 10))
    return int(next(top for top in tops if top >= highest))
