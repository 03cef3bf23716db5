"""Finds durations, as "12 months" whether written so, in words, or in both ways."""

import re
from collections.abc import Iterator

from voicesig.documents.terms.counting import IN_WORDS, number_in
from voicesig.documents.terms.proposals import Value

_UNIT = re.compile(
    r"(?<![\s-])[\s-]+(?P<unit>(?:(?:business|working|calendar)\s+)?(?:day|week|month|year))"
    r"(?:s|\(s\))?(?!\w)(?!\s+(?:old|of\s+age|(?:a|per|each)\s+(?:week|month)))",
    re.IGNORECASE,
)
_COUNT = re.compile(
    rf"(?<![\w.,/\u2013-])(?:(?:(?P<spelt>{IN_WORDS})\s*)?\((?P<bracketed>\d{{1,4}})\)"
    rf"|(?P<digits>[1-9]\d{{0,2}}(?:[.,]\d)?)(?:\s*\((?P<restated>{IN_WORDS})\))?"
    rf"|(?P<words>{IN_WORDS}))\Z",
    re.IGNORECASE,
)
_LONGEST_COUNT = 70  # Characters.
_END_OF_A_RANGE = re.compile(rf"(?:\b\d{{1,3}}\)?|{IN_WORDS})\s+(?i:to|or)\s+\Z")
_JOINT = re.compile(r",?\s+(?:and\s+)?", re.IGNORECASE)
_LONGEST_FIRST = ("year", "month", "week", "day")


def find_durations(text: str) -> Iterator[Value]:
    found: list[Value] = []
    for part in _parts(text):
        if found and _continues(found[-1], part, text):
            written = f"{found[-1].written} and {part.written}"
            found[-1] = Value(found[-1].start, part.end, written, written)
        else:
            found.append(part)
    yield from found


def _parts(text: str) -> Iterator[Value]:
    for unit in _UNIT.finditer(text):
        since = max(unit.start() - _LONGEST_COUNT, 0)
        count = _COUNT.search(text, since, unit.start())
        if count and not _END_OF_A_RANGE.search(text, since, count.start()):
            figure = count["bracketed"] or count["digits"] or str(number_in(count["words"]))
            words = count["spelt"] or count["restated"]
            if words and str(number_in(words)) != figure:
                figure = f"{words} ({figure})"  # The sender is asked which is right.
            written = f"{figure} {' '.join(unit['unit'].lower().split())}{'s' * (figure != '1')}"
            yield Value(count.start(), unit.end(), written, written)


def _continues(first: Value, second: Value, text: str) -> bool:
    """As in "2 years and 6 months", but not "12 months and 30 days' notice"."""
    longer, shorter = (
        _LONGEST_FIRST.index(each.written.split()[-1].removesuffix("s")) for each in (first, second)
    )
    describes_more = re.match(r"['’]|\s+(?:written\s+)?notice", text[second.end : second.end + 20])
    joined = _JOINT.fullmatch(text, first.end, second.start)
    return bool(joined) and longer < shorter and not describes_more
