"""Error rates in words, the same wherever a manifest is shown."""

from decimal import Decimal

from bca.protocol.manifest import ErrorRates, MeasuredRates

_BASIS = {
    "declared": "as declared by the provider",
    "measured_by_bca": "as measured by the certification authority",
}


def rates_in_words(rates: ErrorRates) -> str:
    """Return a sentence without its full stop."""
    matches, non_matches = each_rate(rates)
    return f"{matches} false matches and {non_matches} false non-matches, {_BASIS[rates.basis]}"


def each_rate(rates: ErrorRates) -> tuple[str, str]:
    """A measured rate never stands without its interval: no error seen is not no error."""
    if not isinstance(rates, MeasuredRates):
        return percent(rates.false_match), percent(rates.false_non_match)
    return (
        _within(rates.false_match, *rates.false_match_interval),
        _within(rates.false_non_match, *rates.false_non_match_interval),
    )


def percent(fraction: float) -> str:
    """To three figures, so that a small rate never reads as none."""
    return f"{Decimal(f'{100 * fraction:.3g}'):f}%"


def _within(value: float, low: float, high: float) -> str:
    interval = f"{percent(low)} to {percent(high)}" if low else f"at most {percent(high)}"
    return f"{percent(value)} ({interval})"
