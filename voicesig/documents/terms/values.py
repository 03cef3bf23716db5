"""Finds amounts, dates and durations."""

import re
from collections.abc import Iterator

from voicecore.statements import Kind, Term
from voicesig.documents.terms.labels import meaning_of
from voicesig.documents.terms.proposals import Find

_CODE = "USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|SEK|NOK|DKK|PLN|CZK|SGD|HKD|ZAR|BRL|MXN|AED"
_SIGN = r"(?:US|CA|AU|NZ|HK|C|A|S|R)?\$|[€£¥₹]|Rs\.?"
_CURRENCY_NAME = (
    r"(?i:(?:(?:US|U\.S\.|Canadian|Australian)\s+)?dollars|euros?|pounds(?:\s+sterling)?"
    r"|(?:Swiss\s+)?francs|yen|rupees)"
)
_FIGURE = (
    r"(?:\d{1,3}(?:(?:[,.'’]\d{2,3}){1,5}|(?:\ \d{3}(?!\d)){1,4})|\d{1,12})(?:[.,]\d{1,4})?(?!\d)"
)
_SCALE = r"(?:\s+(?:thousand|million|billion)\b|(?:k|K|m|M|bn)\b)?"
_AMOUNT = re.compile(
    rf"""(?<![\w.,])(?:
        (?:(?:{_CODE})\s?(?:{_SIGN})?|{_SIGN})\s*{_FIGURE}{_SCALE}(?:\ (?:{_CODE})\b(?!\ ?\d))?
      | {_FIGURE}{_SCALE}(?:\s?(?:(?:{_CODE})\b|€)(?!\ ?\d)|\s+{_CURRENCY_NAME}\b)
    )""",
    re.VERBOSE,
)
_RATE = re.compile(
    r"\)?\s*(?:(?:/|(?:per|an?|each)\s)\s*(?:calendar\s+)?"
    r"(?P<period>hour|hr|day|week|month|mo|quarter|year|yr|annum)|(?P<adverb>annually|monthly|weekly|pcm))\b"
    r"(?!\s+(?:instal|payment))"
)
_PERIODS = {
    "hr": "hour",
    "mo": "month",
    "pcm": "month",
    "monthly": "month",
    "weekly": "week",
} | dict.fromkeys(("yr", "annum", "annually"), "year")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:\s?(?:st|nd|rd|th))?"
_YEAR = r"(?:19|20|21)\d\d"
_DATE = re.compile(
    rf"""(?<![\w/.-])(?:
        {_DAY}\.?(?:\s+(?:day\s+)?of)?[\s-]+{_MONTH},?[\s-]+{_YEAR}
      | {_MONTH}\s+{_DAY}(?:,\s*|\s+){_YEAR}
      | {_YEAR}(?P<iso>[-/])[01]\d(?P=iso)[0-3]\d
      | [0-3]?\d(?P<mark>[-/.])[0-3]?\d(?P=mark){_YEAR}
      | [0-3]?\d/[0-3]?\d/\d\d
    )(?![\w/]|[.-]\d)""",
    re.VERBOSE | re.IGNORECASE,
)

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {
    word: n for n, word in enumerate(f"{_UNITS} sixteen seventeen eighteen nineteen".split(), 1)
} | {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_WORD = "|".join(_NUMBERS)
_IN_WORDS = rf"(?:{_WORD})(?:[\s-]*(?:{_WORD}|hundred(?:\s+and)?)){{0,3}}"
_UNIT = re.compile(
    r"[\s-]+(?P<unit>(?:(?:business|working|calendar)\s+)?(?:day|week|month|year))(?:s|\(s\))?(?!\w)"
    r"(?!\s+(?:old|of\s+age|(?:a|per|each)\s+(?:week|month)))",
    re.IGNORECASE,
)
_COUNT = re.compile(
    rf"(?<![\w.,-])(?:(?:{_IN_WORDS}\s*)?\((?P<bracketed>\d{{1,3}})\)"
    rf"|(?P<digits>\d{{1,3}}(?:\.\d)?)(?:\s*\({_IN_WORDS}\))?|(?P<words>{_IN_WORDS}))\Z",
    re.IGNORECASE,
)
_LONGEST_COUNT = 45  # Characters.


def find_values(text: str, page: int) -> Iterator[Find]:
    last_end = dict.fromkeys(Kind, 0)
    for kind, (start, end), written, identity in (*_amounts(text), *_dates(text), *_spans(text)):
        label, weight, purpose = meaning_of(kind, text, start, end, last_end=last_end[kind])
        last_end[kind] = end
        term = Term(kind=kind, text=" ".join(written.split()), label=label)
        yield Find(term, page, start, end, weight, identity, purpose)


_Value = tuple[Kind, tuple[int, int], str, str]


def _amounts(text: str) -> Iterator[_Value]:
    for found in _AMOUNT.finditer(text):
        figure = re.sub(r"[.,]00(?!\d)", "", found[0])
        identity = "".join(re.findall(r"\d|[mb](?=illion)|(?<=\d)[kmb]", figure.lower()))
        if identity.strip("0"):
            written, end = found[0], found.end()
            if rate := _RATE.match(text, end):
                period = (rate["period"] or rate["adverb"]).lower()
                written, end = f"{written} per {_PERIODS.get(period, period)}", rate.end()
            yield Kind.AMOUNT, (found.start(), end), written, _currency(found[0]) + identity


def _currency(written: str) -> str:
    for sign, names in (("€", "€|eur"), ("£", "£|gbp|pound"), ("$", r"\$|usd|dollar")):
        if re.search(names, written, re.IGNORECASE):
            return sign
    return "".join(re.findall(rf"{_CODE}|[¥₹]", written))


def _dates(text: str) -> Iterator[_Value]:
    for found in _DATE.finditer(text):
        numbers = [int(each) for each in re.findall(r"\d+", found[0])]
        if month := re.search(_MONTH, found[0], re.IGNORECASE):
            numbers = [numbers[1], _MONTHS.index(month[0][:3].lower()) + 1, numbers[0]]
        elif not found["iso"]:
            if min(numbers[:2]) > 12 or max(numbers[:2]) > 31 or 0 in numbers[:2]:
                continue
            if max(numbers[:2]) > 12 or numbers[0] == numbers[1]:  # Only then is the order known.
                numbers = [numbers[2], *sorted(numbers[:2])]
        written = re.sub(r"\s+day\s+of\s+", " ", found[0], flags=re.IGNORECASE)
        yield Kind.DATE, found.span(), written, str(numbers)


def _spans(text: str) -> Iterator[_Value]:
    """Durations, as "12 months" whether written so, in words, or in both ways."""
    for unit in _UNIT.finditer(text):
        count = _COUNT.search(text, max(unit.start() - _LONGEST_COUNT, 0), unit.start())
        if count:
            figure = count["bracketed"] or count["digits"] or str(_number(count["words"]))
            written = f"{figure} {' '.join(unit['unit'].lower().split())}{'s' * (figure != '1')}"
            yield Kind.DURATION, (count.start(), unit.end()), written, written


def _number(words: str) -> int:
    total = 0
    for word in re.findall("|".join(["hundred", *sorted(_NUMBERS, reverse=True)]), words.lower()):
        total = total * 100 if word == "hundred" else total + _NUMBERS[word]
    return total
