"""Sums of money."""

import re
from collections.abc import Iterable
from dataclasses import replace

from voicecore.errors import BadTermError
from voicecore.numerals import cardinal
from voicecore.statements.currencies import BY_NAME, BY_SIGN, Currency
from voicecore.statements.numbers import NUMBER, SCALES, Number, parse_number, whole_pattern
from voicecore.statements.patterns import either
from voicecore.statements.spans import Figure, Span, figure_span

_SHORT_SCALES = {
    "k": "thousand", "m": "million", "mm": "million", "mn": "million", "mio": "million",
    "b": "billion", "bn": "billion",
}  # fmt: skip
_SHARED_SIGNS = {"¥": "JPY or CNY", "kr": "SEK, NOK or DKK", "kr.": "SEK, NOK or DKK"}


def _any_of(texts: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))


_SIGN = _any_of([*BY_SIGN, *_SHARED_SIGNS])
MONEY = re.compile(
    rf"(?:(?P<first>{_SIGN}) ?(?:(?P<second>[$€£¥]) ?)?(?P<minus>[-\u2212])?)?"
    rf"(?P<number>{NUMBER})(?P<no_cents>[.,][-\u2013\u2014]{{1,2}})?"
    rf"(?:[ -]?(?P<scale>(?i:{_any_of([*SCALES, *_SHORT_SCALES])}))\b)?"
    rf"(?: ?(?:(?P<name>(?i:{_any_of(BY_NAME)}))|(?P<last>{_SIGN})(?! ?[0-9])))?(?!\w|[.,'’][0-9])"
)


def money_span(found: re.Match[str]) -> Span | None:
    currency = _currency(found)
    if currency is None:
        return None
    scale = (found["scale"] or "").lower()
    no_cents = f"{found['no_cents'][0]}00" if found["no_cents"] else ""
    number = parse_number(found["number"] + no_cents, scale=_SHORT_SCALES.get(scale, scale))
    if not number.fraction.strip("0"):
        number = replace(number, fraction="")
    elif not scale:
        number = replace(number, fraction=number.fraction.ljust(2, "0"))
    singular = number == Number(1)
    options = [*_with_cents(number, currency)]
    options.append(f"{number.pattern} {currency.pattern(singular=singular)}")
    minus = "minus " if found["minus"] else ""
    display = f"{minus}{number.display} {currency.name(singular=singular)}"
    return figure_span(Figure.MONEY, display, minus + either(*options))


def _currency(found: re.Match[str]) -> Currency | None:
    """A sum may name its currency twice, as in "$5,000 CAD"."""
    signs = [sign for sign in found.group("first", "second", "last") if sign]
    named = [BY_SIGN[sign] for sign in signs if sign in BY_SIGN]
    if found["name"]:
        named.append(BY_NAME[found["name"].casefold()])
    if signs and not named:
        raise BadTermError(
            f"“{signs[0]}” stands for more than one currency. Write {_SHARED_SIGNS[signs[0]]}."
        )
    codes = {each.code for each in named if each.code}
    units = {each.units for each in named}
    if len(codes) > 1 or (len(units) > 1 and units != {"dollars", "pesos"}):  # Both use "$".
        raise BadTermError(f"“{found[0]}” names two currencies. Keep one.")
    return max(named, key=lambda each: (each.code, each.units), default=None)


def _with_cents(number: Number, currency: Currency) -> list[str]:
    if number.scale or len(number.fraction) != 2:
        return []
    cents, word = int(number.fraction), currency.hundredths
    unit = either(word, word.removesuffix("s"), *(["p."] if word == "pence" else []))
    if number.whole == 0:
        return [f"{cardinal(cents)} {unit}"] if word else []
    whole = f"{whole_pattern(number.whole)} {currency.pattern(singular=number.whole == 1)}"
    bare = f"(|and) {'(|oh) ' if cents < 10 else ''}{cardinal(cents)}"
    if not word:
        return [either(f"{number.pattern} {currency.pattern()}", f"{whole} {bare}")]
    return [f"{whole} {either(f'(and|) {cardinal(cents)} {unit}', bare)}"]
