"""How figures and names are written."""

import math
import re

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


def score(value: float | None) -> str:
    return MISSING if value is None else f"{value:.{_decimals(value) + 1}f}"


def percent_span(estimate: Estimate) -> str:
    return _span(estimate, 100)


def number_span(estimate: Estimate) -> str:
    return _span(estimate, 1)


def odds(share: float) -> str:
    """Say a rate above zero as people do: "1 in 2,400", or "35 in 100"."""
    if share > 0.22:
        return f"{round(100 * share)} in 100"
    return f"1 in {float(f'{1 / share:.2g}'):,.0f}"


def _span(estimate: Estimate, scale: int) -> str:
    """Write the low end no finer than the value, or one near zero would trail on."""
    low = _digits(scale * estimate.low, max(2, _decimals(scale * estimate.value)))
    high = "\N{INFINITY}" if estimate.high is None else _digits(scale * estimate.high)
    return f"{low}\N{EN DASH}{high}"


def _digits(value: float, most_decimals: int = 8) -> str:
    text = f"{value:.{min(most_decimals, _decimals(value))}f}"
    return text if float(text) else "0"


def _decimals(value: float) -> int:
    """Keep two significant digits at least, and never need an exponent."""
    size = abs(float(f"{value:.3g}"))
    if size == 0 or size >= 100:
        return 0
    return 1 if size >= 10 else max(2, 1 - math.floor(math.log10(size)))
