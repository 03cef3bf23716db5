"""Finds dates. One whose order or century is unclear is kept as written, for the sender."""

import re
from collections.abc import Iterator

from voicecore.statements.dates import MONTHS
from voicesig.documents.terms.proposals import Value

_MONTHS = tuple(month[:3] for month in MONTHS)
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:\s?(?:st|nd|rd|th))?"
_YEAR = r"(?:19|20|21)\d\d"
_DATE = re.compile(
    rf"""(?:(?<![\w/.-])|(?<=[./ ]{_YEAR}-))(?:
        {_DAY}\.?(?:\s+(?:day\s+)?of)?[\s-]+{_MONTH},?[\s-]+{_YEAR}
      | {_DAY}-{_MONTH}-\d\d
      | {_MONTH}\s+{_DAY}(?:,\s*|\s+){_YEAR}
      | {_YEAR}(?P<iso>[-/.])[01]\d(?P=iso)[0-3]\d
      | [0-3]?\d(?P<mark>[-/.]|\.\ )[0-3]?\d(?P=mark){_YEAR}
      | [0-3]?\d/[0-3]?\d/\d\d
      | [0-3]\d\.[01]\d\.\d\d
    )(?![\w/]|[.,]\d|-\d(?!\d?[./ ]))""",
    re.VERBOSE | re.IGNORECASE,
)
_NEEDLESS = re.compile(r"\s+day\s+of(?=\s)|(?<=\d)\s(?=(?:st|nd|rd|th)\b)", re.IGNORECASE)


def find_dates(text: str) -> Iterator[Value]:
    for found in _DATE.finditer(text):
        numbers = [int(each) for each in re.findall(r"\d+", found[0])]
        if month := re.search(_MONTH, found[0], re.IGNORECASE):
            numbers = [numbers[1], _MONTHS.index(month[0][:3].lower()) + 1, numbers[0]]
        elif not found["iso"]:
            if min(numbers[:2]) > 12 or max(numbers[:2]) > 31 or 0 in numbers[:2]:
                continue
            if max(numbers[:2]) > 12 or numbers[0] == numbers[1]:  # Only then is the order known.
                numbers = [numbers[2], *sorted(numbers[:2])]
        yield Value(*found.span(), _NEEDLESS.sub("", found[0]), str(numbers))
