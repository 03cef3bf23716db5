"""What might have been said in a word's place that would change the statement's meaning."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from voicecore.numerals import cardinal, ordinal
from voicecore.statements import Role
from voicecore.statements.currencies import CURRENCIES
from voicecore.statements.dates import MONTHS
from voicecore.statements.fresh import FRESH_WORDS
from voicecore.statements.numbers import SCALES
from voicecore.statements.patterns import Lattice, plain_reading
from voicecore.statements.spans import Figure, spelled
from voicecore.words.statement.reading import Said

COUNTS = tuple(map(cardinal, (*range(20), *range(20, 100, 10))))
TWINS = dict(zip(COUNTS[13:20] + COUNTS[21:], COUNTS[21:] + COUNTS[13:20], strict=True))
TWINS |= {"thirteenth": "thirtieth", "thirtieth": "thirteenth"}
MULTIPLES = ("hundred", *SCALES)
RANKS = tuple(map(ordinal, COUNTS[1:22]))
TIME_UNITS = ("hour", "day", "week", "month", "quarter", "year")
NEGATIONS = ("not", "no", "never", "non", "nor", "neither", "none", "nothing")
AUXILIARIES = (
    "is", "are", "was", "were", "do", "does", "did", "has", "have", "had",
    "shall", "will", "may", "must", "can", "should", "would", "could",
)  # fmt: skip

_NUMBERS = (*COUNTS, *MULTIPLES)
_BEFORE_TIME_UNITS = (*_NUMBERS, "per", "business", "calendar", "working")
_UNITS = {unit: each.units for each in CURRENCIES for unit in (each.unit, each.units)}
_UNITS |= {"percent": "percent", "cents": "cents", "cent": "cents", "pence": "pence"}
_CURRENCY_WORDS = {node.word for each in CURRENCIES for node in Lattice([each.pattern()]).nodes}
_CURRENCY_NAMES = (
    *(plain_reading(each.pattern()) for each in CURRENCIES),
    *map(spelled, ("USD", "EUR", "GBP", "CHF", "CAD", "AUD")),
)
_MONTH_NAMES = tuple(
    form.format(month) for month in MONTHS for form in ("{}", "of {}", "{} of", "{} the")
)
_REFUSALS = ("do not", "don't", "not", "never", "cannot", "can't", "won't", "will not", "refuse to")
_OPPOSITES = (
    ("can", "cannot"), ("will", "won't"), ("do", "don't"), ("does", "doesn't"), ("is", "isn't"),
    ("are", "aren't"), ("can", "can't"), ("with", "without"), ("before", "after"),
    ("including", "excluding"), ("inclusive", "exclusive"), ("more", "less"), ("plus", "minus"),
    ("minimum", "maximum"), ("limited", "unlimited"), ("revocable", "irrevocable"),
    ("exclusive", "nonexclusive"), ("refundable", "nonrefundable"),
)  # fmt: skip
_NEARLY_ALIKE = {"can't", "isn't", "aren't", "don't", "doesn't"}  # Not held against a plain verb.


@dataclass(frozen=True, slots=True)
class Contest:
    """Some words of a phrase, and their decoys. A decoy may turn out to be a right reading too."""

    start: int
    stop: int
    rivals: tuple[str, ...]  # An empty one stands for saying nothing.


def is_figure(said: Said) -> bool:
    """A number counts even where it was typed as a word."""
    return said.figure is not None or said.word in _NUMBERS or said.word in RANKS


def contests(phrase: Sequence[Said], role: Role) -> Iterator[Contest]:
    for place, said in enumerate(phrase):
        if said.phones and (rivals := set(_of_word(phrase, place, role)) - {said.word}):
            yield Contest(place, place + 1, tuple(sorted(rivals)))
    # Optional words, such as "of" or "US", can soak up part of a wrong month or currency.
    for start, stop in _runs(phrase, Figure.MONEY, _CURRENCY_WORDS):
        if all(said.phones for said in phrase[start:stop]):
            yield Contest(start, stop, _CURRENCY_NAMES)
    for start, stop in _runs(phrase, Figure.DATE, {*MONTHS, "day", "of", "the"}):
        if stop - start > 1 and any(said.word in MONTHS for said in phrase[start:stop]):
            yield Contest(start, stop, _MONTH_NAMES)


def _runs(
    phrase: Sequence[Said], figure: Figure, words: Container[str]
) -> Iterator[tuple[int, int]]:
    start = 0
    for inside, run in groupby(said.figure is figure and said.word in words for said in phrase):
        stop = start + len(list(run))
        if inside:
            yield start, stop
        start = stop


def _of_word(phrase: Sequence[Said], place: int, role: Role) -> Iterator[str]:
    said = phrase[place]
    if role is Role.FRESH and said.word in FRESH_WORDS:
        yield from (*FRESH_WORDS, "")
    elif role is Role.ASSENT and place == 0:
        yield from (f"{words} {said.word}" for words in _REFUSALS)
        yield from ("reject", "refuse", "decline", "dispute", "deny", "oppose", "")
    elif said.figure or role in (Role.TERM, Role.FRESH):
        before = phrase[place - 1].word if place else ""
        after = [each.word for each in phrase[place + 1 :]]
        yield from _of_figure(said, before, after)
        yield from _of_sense(said.word, after[0] if after else "")


def _of_figure(said: Said, before: str, after: Sequence[str]) -> Iterator[str]:
    word = said.word
    is_count = word in COUNTS or (word in ("a", "oh") and said.figure is not None)
    if is_count or word in MULTIPLES or word in RANKS:
        if word in SCALES and _is_implied(word, before, after):
            yield from SCALES
        elif word in COUNTS[21:] and after and after[0] in (*COUNTS[1:10], *RANKS[:9]):
            yield from (*(set(COUNTS) - {TWINS[word]}), "")  # "Thirteen one" is no number.
        else:
            yield from (*(COUNTS if is_count else MULTIPLES if word in MULTIPLES else RANKS), "")
        yield from (f"{word} {other}" for other in _NUMBERS)
        if before not in _NUMBERS:
            yield from (f"{other} {word}" for other in COUNTS)
    elif word in MONTHS and (said.figure or word not in ("may", "march")):
        yield from (*MONTHS, "")
    elif word in _UNITS and (said.figure or before in _NUMBERS):
        yield from (*(set(_UNITS.values()) - {_UNITS[word]}), "")
        yield from (f"{word} {other}" for other in COUNTS)
    elif said.figure and word in ("point", "half", "quarter", "quarters"):
        yield ""
    elif (unit := word.removesuffix("s")) in TIME_UNITS and before in _BEFORE_TIME_UNITS:
        yield from (other + word.removeprefix(unit) for other in TIME_UNITS)


def _is_implied(scale: str, before: str, after: Sequence[str]) -> bool:
    """Quick readers swallow it, and "eighteen, six hundred" can still only mean 18,600.

    Not so "forty, six hundred", which is heard as 4,600.
    """
    rest = [word for word in after if word != "and"]
    return scale == "thousand" and before in COUNTS[1:20] and rest[1:2] == ["hundred"]


def _of_sense(word: str, after: str) -> Iterator[str]:
    if word in NEGATIONS or word == "minus":
        yield ""
    if after in NEGATIONS:
        return
    if word in AUXILIARIES:
        yield from (f"{word} not", f"{word} never")
    for pair in _OPPOSITES:
        if word in pair and not (word == pair[0] and pair[1] in _NEARLY_ALIKE):
            yield from pair
