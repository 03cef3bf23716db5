"""Figures other than money and dates: counts, percentages, ranks, times and references."""

import re

from voicecore.errors import BadTermError
from voicecore.numerals import cardinal, ordinal
from voicecore.statements.numbers import NUMBER, SCALES, numeral_pattern, parse_number
from voicecore.statements.patterns import either
from voicecore.statements.spans import Figure, Span, figure_span, spelled

PERCENTAGE = re.compile(rf"({NUMBER}) ?(?:%|per ?cent\b)", re.IGNORECASE)
RANK = re.compile(r"([0-9]{1,4})(?:st|nd|rd|th)\b", re.IGNORECASE)
TIME = re.compile(
    r"([01]?[0-9]|2[0-4])(?=:| ?[ap]\.?m\b)(?::([0-5][0-9]))?"
    r"(?: ?([ap])(?:\.m\.|\.?m\b))?(?![0-9:])",
    re.IGNORECASE | re.ASCII,
)
REFERENCE = re.compile(r"[0-9]{1,2}(?:\.[0-9]{1,2}){2,5}(?![0-9])|24/7\b")
FRACTION = re.compile(r"[0-9]{1,2}/[0-9]{1,3}(?![0-9/])")
COUNT = re.compile(rf"({NUMBER})(?: ({'|'.join(SCALES)})\b)?", re.IGNORECASE | re.ASCII)


def percentage_span(found: re.Match[str]) -> Span:
    number = parse_number(found[1], is_rate=True)
    display = number.display if number.fraction else number.whole
    return figure_span(Figure.PERCENTAGE, f"{display}%", f"{number.pattern} percent")


def rank_span(found: re.Match[str]) -> Span:
    return figure_span(Figure.NUMBER, found[0], ordinal(cardinal(int(found[1]))))


def time_span(found: re.Match[str]) -> Span:
    hour, minutes = int(found[1]), int(found[2] or 0)
    past = f"{'oh ' if minutes < 10 else ''}{cardinal(minutes)}"
    on_the_hour = "(|o'clock|hundred|zero zero)"
    half = spelled(f"{found[3]}m") if found[3] else ""
    pattern = f"{cardinal(hour)} {past if minutes else on_the_hour} {half}"
    return figure_span(Figure.NUMBER, found[0], pattern)


def reference_span(found: re.Match[str]) -> Span:
    parts = map(numeral_pattern, re.findall("[0-9]+", found[0]))
    joint = " (point|dot|) " if "." in found[0] else " "
    return figure_span(Figure.NUMBER, found[0], joint.join(parts))


def refuse_fraction(found: re.Match[str]) -> Span:
    raise BadTermError(
        f"“{found[0]}” could be a fraction or a date. Write it in words, as a decimal, or like "
        "2 January 2027."
    )


def count_span(found: re.Match[str]) -> Span:
    if found[0].isdigit():
        return figure_span(Figure.NUMBER, found[0], numeral_pattern(found[0]))
    number = parse_number(found[1], scale=(found[2] or "").lower())
    return figure_span(Figure.NUMBER, number.display, either(number.pattern))
