"""Finds sums of money. One that may be only a part of what is written is passed over."""

import re
from collections.abc import Iterable, Iterator

from voicecore.statements.currencies import BY_NAME, BY_SIGN
from voicesig.documents.terms.counting import IN_WORDS, number_in
from voicesig.documents.terms.proposals import Value


def _any_of(texts: Iterable[str]) -> str:
    longest_first = sorted(texts, key=len, reverse=True)
    return "|".join(re.escape(text).replace(r"\ ", r"\s+") for text in longest_first)


_SIGN = _any_of([*BY_SIGN, "¥", "kr"])
_CODE = _any_of(sign for sign in BY_SIGN if re.fullmatch("[A-Z]{3}", sign))
_NAME = rf"(?i:{_any_of(name for name in BY_NAME if name not in ('real', 'won'))})"
_COUNTRY = rf"{_CODE}|US|U\.S\.|CDN|CAN|AUS|NZ|HK|ARS|CLP|COP"

_FIGURE = re.compile(
    r"""(?<![\d,'’/])(?<![\d\s$€£]\.)(?P<digits>
        (?:\d{1,3}(?:\ \d{3}(?!\d))+|\d+)(?:[.,'’]\d+)*(?:[.,][-\u2013\u2014]{1,2}(?!\w))?
    )(?P<scale>
        \s*(?i:thousand|[mb]illion|trillion|mio)\b(?:(?<=[oO])\.)?|(?:\ ?(?:k|m|mn|bn|MM)|[KMB])\b
    )?""",
    re.VERBOSE,
)
_BEFORE = re.compile(
    r"(?:(?P<rival>\d[\d.,'’]*)(?P<far>\s*)|(?<![\w$]))"
    rf"(?P<mark>(?:{_COUNTRY}) ?[$€£]|{_SIGN}|kr\.|Euro|EURO)(?P<near>\s*)\Z"
)
_AFTER = re.compile(
    rf"(?P<near>\s*)(?P<mark>(?P<name>{_NAME})|{_SIGN}|\((?:{_CODE})\))(?![^\W\d])"
    r"(?=(?P<far>\s*)(?P<rival>\d[\d.,'’]*)|)"
)
_COMMON = {"€": "€|eur", "£": "£|gbp|pound", "$": r"\$|usd|dollar"}
_LIKE_MONEY = re.compile(r"\d[.,'’ ]\d\d")
_REACH = 40  # Characters.

# A tab parts two columns. Any other space may lie inside one number.
_MORE_DIGITS = re.compile(r",?[^\S\t]+\d{3}(?!\d)")
_EARLIER_DIGITS = re.compile(r"(?<![\d.,])\d{1,3}(?:[^\S\t]+|(?:,\d{3})*,\n)\Z")
_RUNS_ON = re.compile(
    rf"""\w|\ ?%|\ [KMB]\b|[-\u2013](?:{_SIGN})?\d
    | (?i:\s+(?:lakh|lac|crore|cr|mil+|mln|mrd|tsd|milliard|[mb]illion|thousand|hundred)s?\b)
    | (?i:\s+(?:and\s+)?\d\d?\s+(?:cents|pence)|(?<=pounds)\s+of\b)""",
    re.VERBOSE,
)
_SHARES_A_SCALE = re.compile(
    rf"\s*(?:[-\u2013]|to|and|or)\s*(?:{_SIGN})?\s?[\d.,]+\s*(?i:[mb]illion|thousand|m|k|bn)\b"
)
_ENDS_A_RANGE = re.compile(r"\d\s+to\s+\Z")
_RUNS_BACK = re.compile(r"(?:\w|[^\n][-\u2212]|\d\u2013)\Z")  # A code, a minus or a range.

_CENTS = r"(?:\s+and\s+(?:\w\w/100|[\w\s-]{3,14}\s(?:cents|pence)))?"
_SPELT = rf"(?P<words>{IN_WORDS}){_CENTS}(?:\s+{_NAME})?{_CENTS}(?:\s+only)?"
_SPELT_BEFORE = re.compile(rf"{_SPELT}\s*\(\Z", re.IGNORECASE)
_SPELT_AFTER = re.compile(rf"\s*\((?:in words:?\s*|say:?\s*)?{_SPELT}\)", re.IGNORECASE)
_LONGEST_SPELLING = 160

_PERIODS = {"hr": "hour", "mo": "month", "yr": "year", "annum": "year"}
_ADVERBS = {
    **dict.fromkeys(("annually", "yearly", "p.a"), "year"),
    **dict.fromkeys(("monthly", "pcm"), "month"),
    "quarterly": "quarter",
    "weekly": "week",
}
_RATE = re.compile(
    rf"""\)?(?:\ (?:net|gross)|,?\s\(?(?:plus|excl\w*\.?|incl\w*\.?|\+)\ ?VAT\)?,?)?\s*(?:
        (?:/\ ?|per\s+)(?:calendar\s+)?(?!(?:the|this|that|our|your|clause|section|schedule)\b)
        (?P<unit>(?:(?:square|cubic|metric|working|business|named|active|full)\s+)?[a-z][\w-]+)
      | (?:an?|each)\s+(?:calendar\s+)?(?P<period>hour|day|week|month|quarter|year)
      | (?P<adverb>{_any_of(_ADVERBS)})
    )(?![\w-]|\s+(?:instal|payment))""",
    re.VERBOSE | re.IGNORECASE,
)


def find_amounts(text: str) -> Iterator[Value]:
    for figure in _FIGURE.finditer(text):
        start, end = figure.span()
        before = _own(_BEFORE.search(text, max(start - _REACH, 0), start), figure)
        after = _own(_AFTER.match(text, end), figure)
        if before and after and "\t" in after["near"]:
            after = None
        start, end = before.start("mark") if before else start, after.end() if after else end
        if (before or after) and figure["digits"].strip("0.,") and _is_whole(figure, start, end):
            yield _value(figure, start, end)


def _own(mark: re.Match[str] | None, figure: re.Match[str]) -> re.Match[str] | None:
    """A currency between two figures goes with the nearer, or else with the one like a sum."""
    if not mark or not mark["rival"] or mark.groupdict().get("name"):
        return mark
    ours, theirs = (
        (_distance(gap), not _LIKE_MONEY.search(digits))
        for gap, digits in ((mark["near"], figure["digits"]), (mark["far"], mark["rival"]))
    )
    return mark if ours < theirs else None


def _distance(gap: str) -> tuple[bool, bool, bool]:
    return "\n" in gap, gap not in ("", " "), bool(gap)


def _is_whole(figure: re.Match[str], start: int, end: int) -> bool:
    text, digits, since = figure.string, figure["digits"], max(start - _REACH, 0)
    open_ended = end == figure.end("digits") and re.fullmatch(r"\d{1,3}(?:[ ,]\d{3})*", digits)
    open_start = start == figure.start() and re.match(r"\d{3}(?!\d)", digits)
    return not (
        _RUNS_ON.match(text, end)
        or _RUNS_BACK.search(text, since, start)
        or (open_ended and _continues(digits, _MORE_DIGITS.match(text, end)))
        or (open_start and _EARLIER_DIGITS.search(text, since, start))
        or (not figure["scale"] and _SHARES_A_SCALE.match(text, end))
        or (figure["scale"] and _ENDS_A_RANGE.search(text, since, start))
        or (" " in digits and text[start] in "$£")  # Those who write so do not group by spaces.
    )


def _continues(digits: str, more: re.Match[str] | None) -> bool:
    return more is not None and ("," not in digits or more[0].startswith(","))


def _value(figure: re.Match[str], start: int, end: int) -> Value:
    text = figure.string
    written = re.sub(r"(?<=(?i:mio))\.|(?<=US) (?=\$)", "", text[start:end])
    written = re.sub(r"\((\w+)\)", r"\1", written)
    identity = _identity(figure, written)
    spelt_after = _SPELT_AFTER.match(text, end)
    spelt = spelt_after or _SPELT_BEFORE.search(text, max(start - _LONGEST_SPELLING, 0), start)
    if spelt and not figure["scale"] and number_in(spelt["words"]) != _whole(figure["digits"]):
        written = f"{spelt['words']} ({written})"  # The sender is asked which is right.
        start, end = min(start, spelt.start()), max(end, spelt.end())
    at = spelt_after.end() if spelt_after else end
    while rate := _RATE.match(text, at):
        unit = (rate["unit"] or rate["period"] or _ADVERBS[rate["adverb"].lower()]).lower()
        written, end = f"{written} per {_PERIODS.get(unit, unit)}", rate.end()
        at = end
    return Value(start, end, written, identity)


def _whole(digits: str) -> int:
    return int(re.sub(r"[.,]\d\d?$|\D", "", digits)[:20])


def _identity(figure: re.Match[str], written: str) -> str:
    currency = next(
        (sign for sign, names in _COMMON.items() if re.search(names, written, re.IGNORECASE)),
        "".join(re.findall(_SIGN, written)),
    )
    digits = re.sub(r"[.,]00$|[.,](?=\d{3})|[^\d.,]|[.,](?!\d)", "", figure["digits"])
    return currency + digits.replace(",", ".") + (figure["scale"] or "").strip()[:1].lower()
