"""Numbers as they are typed in several countries, and as they are said in English."""

import re
from dataclasses import dataclass
from decimal import Decimal

from voicecore.errors import BadTermError
from voicecore.numerals import cardinal
from voicecore.statements.patterns import either

SCALES = {"trillion": 10**12, "billion": 10**9, "million": 10**6, "thousand": 10**3}
NUMBER = (
    r"(?:[1-9][0-9]{0,2}(?: [0-9]{3}(?![0-9]))+(?:[.,][0-9]+)?"  # Grouped by spaces,
    r"|[0-9]+(?:[.,'’][0-9]+)*"  # or by marks,
    r"|(?<![\w.,)])\.[0-9]+)"  # or only a fraction.
)

_MAX_DIGITS = 15
_GROUPED = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<mark>[.,'’ ])[0-9]{3}(?:(?P=mark)[0-9]{3})*"
    r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}(?!,))"  # In lakhs and crores.
    r"(?:(?!(?P=mark))[.,](?P<fraction>[0-9]+))?"
)
_UNGROUPED = re.compile(r"(?P<whole>[0-9]*)(?:[.,](?P<fraction>[0-9]+))?")


@dataclass(frozen=True, slots=True)
class Number:
    whole: int
    fraction: str = ""  # The digits after the point.
    scale: str = ""  # One of SCALES, as in "1.5 million".

    @property
    def display(self) -> str:
        point = f".{self.fraction}" if self.fraction else ""
        return f"{self.whole:,}{point} {self.scale}".rstrip()

    @property
    def pattern(self) -> str:
        if not self.scale:
            return _decimal(self.whole, self.fraction)
        value = Decimal(f"{self.whole}.{self.fraction}") * SCALES[self.scale]
        as_typed = f"{_decimal(self.whole, self.fraction)} {self.scale}"
        return either(as_typed, whole_pattern(int(value))) if value % 1 == 0 else as_typed


def parse_number(typed: str, *, scale: str = "", is_rate: bool = False) -> Number:
    """`is_rate`: a percentage, where 4.125 is usual and 4,125 is not."""
    if sum(map(str.isdigit, typed)) > _MAX_DIGITS:
        raise BadTermError(f"“{typed}” has too many digits to read aloud. Leave it out.")
    if lone := re.fullmatch(r"([1-9][0-9]{0,2})([.,])([0-9]{3})", typed):
        whole, mark, rest = lone.groups()
        if is_rate and mark == ".":
            return Number(int(whole), rest)
        if is_rate or mark == ".":
            small = f"{whole}.{rest if is_rate else _not_three_digits(rest)}"
            raise BadTermError(
                f"“{typed}” is ambiguous, as “{mark}” marks thousands in some countries and "
                f"decimals in others. Write {whole}{rest} or {small}."
            )
    parts = _GROUPED.fullmatch(typed) or _UNGROUPED.fullmatch(typed)
    if not parts:
        raise BadTermError(f"The digits of “{typed}” are oddly grouped. Write it like 1,250.50.")
    whole, fraction = int(re.sub("[^0-9]", "", parts["whole"]) or 0), parts["fraction"] or ""
    if len(fraction) == 3 and 0 < whole < 1_000:  # Typed with a leading zero.
        fraction = _not_three_digits(fraction)
    return Number(whole, fraction, scale)


def whole_pattern(value: int) -> str:
    options = [_in_full(value, leading=True)]
    hundreds, rest = divmod(value, 100)
    if 10 < hundreds < 100 and hundreds % 10:
        options.append(f"{cardinal(hundreds)} hundred {_tail(rest)}")
    name, size = next(((n, size) for n, size in SCALES.items() if value >= size), ("", 0))
    if size >= 10**6 and value % size and value % (size // 100) == 0:
        fraction = f"{value % size * 100 // size:02}".rstrip("0")
        options.append(f"{_decimal(value // size, fraction)} {name}")
    return either(*options)


def point_pattern(whole: int, fraction: str) -> str:
    significant = fraction.rstrip("0") or "0"
    digits = [digits_pattern(fraction), digits_pattern(significant)]
    if len(fraction) == 2 and fraction[0] != "0":
        digits.append(cardinal(int(fraction)))
    before = whole_pattern(whole) if whole else "(zero|oh|naught|)"
    return f"{before} point {either(*digits)}"


def digits_pattern(digits: str) -> str:
    return " ".join("(zero|oh)" if digit == "0" else cardinal(int(digit)) for digit in digits)


def year_pattern(year: int) -> str:
    century, rest = divmod(year, 100)
    if rest == 0:
        return either(cardinal(year) if century % 10 == 0 else f"{cardinal(century)} hundred")
    in_pairs = f"{cardinal(century)} {'oh ' if rest < 10 else ''}{cardinal(rest)}"
    options = [in_pairs, whole_pattern(year)]
    return either(*(options[::-1] if year % 1_000 < 10 else options))


def numeral_pattern(digits: str) -> str:
    """For bare digits, which may be a count, a year or a reference."""
    if len(digits) > _MAX_DIGITS or (digits[0] == "0" and len(digits) > 1):
        return digits_pattern(digits)
    value = int(digits)
    options = [whole_pattern(value)]
    if len(digits) in (3, 4):
        options.insert(0 if 1900 <= value < 2100 else 1, year_pattern(value))
    if len(digits) > 2:
        options.append(digits_pattern(digits))
    return either(*options)


def _decimal(whole: int, fraction: str) -> str:
    if not fraction:
        return whole_pattern(whole)
    options = [point_pattern(whole, fraction)]
    part = {"5": "(a|one) half", "25": "(a|one) quarter", "75": "three quarters", "": ""}
    match part.get(fraction.rstrip("0")):
        case "":
            options.append(whole_pattern(whole))
        case str(words):
            options.append(f"{whole_pattern(whole)} and {words}" if whole else f"{words} (of a|)")
    return either(*options)


def _in_full(value: int, *, leading: bool) -> str:
    for name, size in (*SCALES.items(), ("hundred", 100)):
        if value >= size:
            count, rest = divmod(value, size)
            head = "(one|a)" if count == 1 and leading else _in_full(count, leading=leading)
            return f"{head} {name} {_tail(rest)}"
    return cardinal(value)


def _tail(rest: int) -> str:
    return f"(|and) {_in_full(rest, leading=False)}" if rest else ""


def _not_three_digits(fraction: str) -> str:
    return fraction[:2] if fraction.endswith("0") else f"{fraction}0"
