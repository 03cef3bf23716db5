"""Cuts text into spans. Scanning their display gives the same spans again.

So a statement need only carry what the signer sees, and that is what a reading is checked against.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace

from voicecore.errors import BadTermError
from voicecore.numerals import cardinal
from voicecore.statements import dates, money, quantities
from voicecore.statements.models import Role
from voicecore.statements.numbers import SCALES
from voicecore.statements.patterns import Lattice
from voicecore.statements.spans import Figure, Span, figure_span
from voicecore.statements.wording import wording_span

_Reader = tuple[re.Pattern[str], Callable[[re.Match[str]], Span | None]]

NUMBER_WORDS = (*map(cardinal, (*range(20), *range(20, 100, 10))), "hundred", *SCALES)

_NUMBER_WORD = rf"(?:{'|'.join(NUMBER_WORDS)})\b"
_UNIT_WORD = r"(?:and|point|per ?cent|u\.?s\.?|dollars?|euros?|pounds?|cents?|pence)(?!\w)"
_IN_WORDS = rf"(?P<words>{_NUMBER_WORD}(?:,?[ -](?:{_NUMBER_WORD}|{_UNIT_WORD})){{0,24}})"
_IN_DIGITS = (
    r"(?P<digits>(?:(?-i:[A-Z]{3}) ?|[A-Z]{0,2}[$€£])?[0-9][0-9.,'’ ]{0,24}(?:%|[A-Z]{3}|€)? ?)"
)
_FLAGS = re.IGNORECASE | re.ASCII


def scan(text: str, role: Role) -> list[Span]:
    """Raises BadTermError if a figure is ambiguous."""
    readers = _READERS.get(role, ())
    spans, at = [], 0
    while at < len(text):
        span, at = _read_figure(text, at, readers) or _read_wording(text, at, role)
        spans.append(span)
    return spans


def _read_figure(text: str, at: int, readers: tuple[_Reader, ...]) -> tuple[Span, int] | None:
    if re.search(r"(?:[^\W_]|[0-9][.,])\Z", text[max(at - 2, 0) : at]):
        return None  # Part of a name, such as B2B or v1.2.
    for form, read in readers:
        if (found := form.match(text, at)) and (span := read(found)):
            return replace(span, spoken=f" {span.spoken} "), found.end()
    return None


def _read_wording(text: str, at: int, role: Role) -> tuple[Span, int]:
    mark = text[at]
    if role is Role.TERM and unicodedata.category(mark) == "Sc":
        raise BadTermError(
            f"“{mark}” is not beside a sum that can be read. Write it like 1,250.50 USD."
        )
    if role is Role.TERM and "\u2044" in unicodedata.normalize("NFKD", mark):
        raise BadTermError(f"“{mark}” cannot be checked. Write it in words or as a decimal.")
    span = wording_span(text, at)
    return span, at + len(span.display)


def _restated_span(found: re.Match[str]) -> Span | None:
    """Contracts write "twelve (12)", which is said once."""
    first, *rest = scan(found["digits"].strip(), Role.TERM)
    if rest or first.figure is None:
        return None
    words = re.sub(r"\bu\.?s\b\.?", "u. s.", found["words"].lower()).replace("per cent", "percent")
    said = re.split("[ ,-]+", words)
    bare = scan(re.sub(r"[^0-9.,]", "", first.display), Role.TERM)[0]
    unit_is_in_words = first.figure is Figure.NUMBER and said[-1] not in NUMBER_WORDS
    if unit_is_in_words and Lattice([first.pattern]).accepts(said[:-1]):
        return scan(f"{first.display} {said[-1]}", Role.TERM)[0]
    if not any(Lattice([span.pattern]).accepts(said) for span in (first, bare)):
        raise BadTermError(
            f"The words and the digits of “{found[0]}” disagree. Keep the one that is right."
        )
    return first


def _title_money_span(found: re.Match[str]) -> Span | None:
    is_name = re.fullmatch(r"[A-Za-z]+ ?[0-9]+(?:\.[0-9])?", found[0])  # "PHP 8 migration".
    return None if is_name else money.money_span(found)


def _saying(word: str) -> Callable[[re.Match[str]], Span]:
    return lambda _: figure_span(None, f"{word} ", word)


_DATES: tuple[_Reader, ...] = (
    (dates.NUMERIC_DATE, dates.numeric_date_span),
    *((form, dates.written_date_span) for form in dates.WRITTEN_DATES),
)
_READERS: dict[Role, tuple[_Reader, ...]] = {
    Role.ASSENT: (
        *_DATES,
        (money.MONEY, _title_money_span),
        (quantities.RANK, quantities.rank_span),
    ),
    Role.TERM: (
        (re.compile(rf"{_IN_WORDS} ?\({_IN_DIGITS}\)", _FLAGS), _restated_span),
        (re.compile(rf"{_IN_DIGITS}\({_IN_WORDS}\)", _FLAGS), _restated_span),
        (re.compile(r"(?<![^ (])[-\u2212](?=[$€£]?[0-9])"), _saying("minus")),
        *_DATES,
        (money.MONEY, money.money_span),
        (quantities.PERCENTAGE, quantities.percentage_span),
        (quantities.RANK, quantities.rank_span),
        (quantities.TIME, quantities.time_span),
        (quantities.REFERENCE, quantities.reference_span),
        (quantities.FRACTION, quantities.refuse_fraction),
        (quantities.COUNT, quantities.count_span),
    ),
}
