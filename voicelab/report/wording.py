"""How figures and names are written."""

import math
import re
from collections.abc import Callable

from voicelab.analysis import Estimate

MISSING = "n/a"
# Controls, line separators, direction overrides, lone surrogates and what XML forbids.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Spell out the characters that would steer a terminal or break a file."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def percent(share: float | None) -> str:
    return MISSING if share is None else f"{_digits(100 * share)}%"


def number(value: float | None) -> str:
    return MISSING if value is None else _digits(value)


def percent_span(estimate: Estimate) -> str:
    return _span(estimate, lambda share: _digits(100 * share))


def number_span(estimate: Estimate) -> str:
    return _span(estimate, _digits)


def odds(share: float) -> str:
    """Say a rate above zero as people do: "1 in 2,400", or "7 in 10"."""
    if share > 0.22:
        return f"{round(100 * share)} in 100"
    return f"1 in {float(f'{1 / share:.2g}'):,.0f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _span(estimate: Estimate, written: Callable[[float], str]) -> str:
    high = "\N{INFINITY}" if estimate.high is None else written(estimate.high)
    return f"{written(estimate.low)}\N{EN DASH}{high}"


def _digits(value: float) -> str:
    """Keep two significant digits at least, and never an exponent."""
    if value == 0:
        return "0"
    size = abs(float(f"{value:.3g}"))
    if size >= 10:
        return f"{value:.{0 if size >= 100 else 1}f}"
    return f"{value:.{min(8, max(2, 1 - math.floor(math.log10(size))))}f}"
