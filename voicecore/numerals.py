"""The ways in which English readers say a numeral."""

_UNITS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen
""".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_SCALES = ((10**9, "billion"), (10**6, "million"), (1_000, "thousand"), (100, "hundred"))
_ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth",
    "eight": "eighth", "nine": "ninth", "twelve": "twelfth",
}  # fmt: skip
_MAX_DIGITS = 12


def readings(numeral: str) -> list[str]:
    """Return the usual readings of "42", "1,200.50" or "3rd"; none if it is too long to read."""
    number = numeral.rstrip("stndrh")
    whole, _, fraction = number.replace(",", "").partition(".")
    if len(whole + fraction) > _MAX_DIGITS:
        return []
    value = int(whole)
    spoken = [cardinal(value), cardinal(value, " and ")]
    if number != numeral:
        spoken = [ordinal(reading) for reading in spoken]
    elif fraction:
        spoken = [f"{reading} point {_digits(fraction)}" for reading in spoken]
    elif number == whole:
        if len(whole) == 4 and value > 1_000:
            spoken.append(_year(value))
        if len(whole) > 2 or whole.startswith("0"):
            spoken.append(_digits(whole))
    return list(dict.fromkeys(spoken))


def cardinal(value: int, joint: str = " ") -> str:
    """`joint` comes before the tens: the British say "and" there."""
    for scale, name in _SCALES:
        if value >= scale:
            count, rest = divmod(value, scale)
            tail = (joint if rest < 100 else " ") + cardinal(rest, joint) if rest else ""
            return f"{cardinal(count, joint)} {name}{tail}"
    if value < 20:
        return _UNITS[value]
    tens, units = divmod(value, 10)
    return _TENS[tens - 2] + (f" {_UNITS[units]}" if units else "")


def ordinal(words: str) -> str:
    *head, last = words.split()
    regular = f"{last[:-1]}ieth" if last.endswith("y") else f"{last}th"
    return " ".join([*head, _ORDINALS.get(last, regular)])


def _year(value: int) -> str:
    century, year = divmod(value, 100)
    tail = "hundred" if year == 0 else ("oh " if year < 10 else "") + cardinal(year)
    return f"{cardinal(century)} {tail}"


def _digits(digits: str) -> str:
    return " ".join(_UNITS[int(digit)] for digit in digits)
