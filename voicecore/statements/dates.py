"""Dates. They are always shown like 2 January 2027, whichever way they were typed."""

import re
from datetime import date

from voicecore.errors import BadTermError
from voicecore.numerals import cardinal, ordinal
from voicecore.statements.numbers import year_pattern
from voicecore.statements.patterns import either
from voicecore.statements.spans import Figure, Span, figure_span

# Not from the calendar module, which follows the locale.
MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_LEAP_YEAR = 2000

_WEEKDAY = rf"(?:(?P<weekday>{'|'.join(_WEEKDAYS)}|mon|tues?|wed|thur?s?|fri|sat|sun)\.?,? )?"
_SHORT_MONTH = rf"(?:sept|{'|'.join(month[:3] for month in MONTHS)})(?:\.(?= ?[0-9]))?"
_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|{_SHORT_MONTH})(?![^\W0-9])"
_DAY = r"(?P<day>[0-9]{1,2})(?P<suffix>st|nd|rd|th)?"
_END = r"(?!\w|[.,:][0-9]| ?%)"
_YEAR = rf"(?:(?:,? ?|[-/]| of )(?P<year>[0-9]{{4}}|['’]?[0-9]{{2}}(?! [a-z])){_END})?"
WRITTEN_DATES = tuple(
    re.compile(form, re.IGNORECASE | re.ASCII)
    for form in (
        rf"{_WEEKDAY}(?:the )?{_DAY}(?:\.? ?| day of | of |[-/]){_MONTH}{_YEAR}",
        rf"{_WEEKDAY}{_MONTH}[ -]?(?:the )?{_DAY}(?!\w|[.:][0-9]|,[0-9]{{3}}\b| ?%){_YEAR}",
        rf"{_MONTH},? (?P<year>[0-9]{{4}}){_END}",
    )
)
NUMERIC_DATE = re.compile(
    r"(?:[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]{1,2}"
    r"|[0-9]{1,2}([-/.]) ?[0-9]{1,2}\2 ?(?:[0-9]{4}|[0-9]{2}))(?!\w|[-/.][0-9])"
)


def written_date_span(found: re.Match[str]) -> Span | None:
    parts = found.groupdict("")
    year, day = parts["year"], parts.get("day")
    if parts["month"] in ("may", "march", "mar") and not year and not parts["suffix"]:
        return None  # "Either of the 2 may cancel."
    if 0 < len(year) < 4:
        raise _short_year(found[0])
    month = [name[:3] for name in MONTHS].index(parts["month"][:3].lower()) + 1
    if not day:
        _real_day(found[0], int(year), month, 1)
        name = MONTHS[month - 1]
        pattern = f"{name} (|of) {year_pattern(int(year))}"
        return figure_span(Figure.DATE, f"{name.title()} {year}", pattern)
    real = _real_day(found[0], int(year or _LEAP_YEAR), month, int(day))
    weekday = _WEEKDAYS[real.weekday()]
    if year and not weekday.startswith(parts["weekday"].lower()):
        raise BadTermError(
            f"{date_span(real).display} is a {weekday.title()}. Correct the date or the weekday."
        )
    return date_span(real, with_year=bool(year))


def numeric_date_span(found: re.Match[str]) -> Span:
    typed = found[0]
    fields = re.findall("[0-9]+", typed)
    first, second, third = map(int, fields)
    if len(fields[0]) == 4:
        return date_span(_real_day(typed, first, second, third))
    if first != second and 0 < first <= 12 and 0 < second <= 12:
        year = third if len(fields[2]) == 4 else 2000 + third
        raise BadTermError(
            f"“{typed}” is ambiguous, as countries order day and month differently. Write "
            f"{first} {MONTHS[second - 1].title()} {year} or "
            f"{second} {MONTHS[first - 1].title()} {year}."
        )
    if len(fields[2]) == 2:
        raise _short_year(typed)
    return date_span(_real_day(typed, third, min(first, second), max(first, second)))


def date_span(day: date, *, with_year: bool = True) -> Span:
    month, count = MONTHS[day.month - 1], cardinal(day.day)
    nth = ordinal(count)
    pattern = either(
        f"(the|) {either(nth, count)} (of|day of|) {month}",
        f"{month} (the|) {either(nth, count)}",
    )
    display = f"{day.day} {month.title()}"
    if with_year:
        display, pattern = f"{display} {day.year}", f"{pattern} (|of) {year_pattern(day.year)}"
    return figure_span(Figure.DATE, display, pattern)


def _real_day(typed: str, year: int, month: int, day: int) -> date:
    if year < 1000:
        raise _short_year(typed)
    try:
        return date(year, month, day)
    except ValueError:
        raise BadTermError(f"“{typed}” is not in the calendar. Check its day and month.") from None


def _short_year(typed: str) -> BadTermError:
    return BadTermError(
        f"“{typed}” is ambiguous without all four digits of the year. Write it like 2 January 2027."
    )
