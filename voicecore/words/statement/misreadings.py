"""What might have been said in a word's place that would change the statement's meaning."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from voicecore.numerals import cardinal, ordinal
from voicecore.statements import Role
from voicecore.statements.currencies import CURRENCIES
from voicecore.statements.dates import MONTHS
from voicecore.statements.fresh import FRESH_WORDS
from voicecore.statements.numbers import SCALES
from voicecore.statements.spans import Figure
from voicecore.words.statement.reading import Said

COUNTS = tuple(map(cardinal, (*range(20), *range(20, 100, 10))))
TWINS = dict(zip(COUNTS[13:20] + COUNTS[21:], COUNTS[21:] + COUNTS[13:20], strict=True))
MULTIPLES = ("hundred", *SCALES)
RANKS = tuple(map(ordinal, COUNTS[1:22]))
TIME_UNITS = ("hour", "day", "week", "month", "quarter", "year")
NEGATIONS = ("not", "no", "never", "non", "nor", "neither", "none", "nothing")
AUXILIARIES = (
    "is", "are", "was", "were", "do", "does", "did", "has", "have", "had",
    "shall", "will", "may", "must", "can", "should", "would", "could",
)  # fmt: skip

_UNITS = {unit: each.units for each in CURRENCIES for unit in (each.unit, each.units)}
_UNITS |= {"percent": "percent", "cents": "cents", "cent": "cents", "pence": "pence"}
_COUNTRIES = {each.country.lower() for each in CURRENCIES} - {"", "us", "uae"} | {"u. s."}
_REFUSALS = ("do not", "don't", "not", "never", "cannot", "can't", "won't", "will not", "refuse to")
_OPPOSITES = (
    ("can", "cannot"), ("will", "won't"), ("do", "don't"), ("does", "doesn't"), ("is", "isn't"),
    ("are", "aren't"), ("can", "can't"), ("with", "without"), ("before", "after"),
    ("including", "excluding"), ("inclusive", "exclusive"), ("more", "less"), ("plus", "minus"),
    ("minimum", "maximum"), ("limited", "unlimited"), ("revocable", "irrevocable"),
    ("exclusive", "nonexclusive"), ("refundable", "nonrefundable"),
)  # fmt: skip
_NEARLY_ALIKE = {"can't", "isn't", "aren't", "don't", "doesn't"}  # Not held against a plain verb.


class Slip(Enum):
    SWAPPED = auto()
    TWIN = auto()  # "Fifteen" for "fifty", or the reverse.
    DROPPED = auto()
    ADDED = auto()
    NEGATED = auto()
    STALE = auto()  # Another of the fresh words.


@dataclass(frozen=True, slots=True)
class Misreading:
    slip: Slip
    words: tuple[str, ...]  # Said in the place of the one word.


def misreadings(phrase: Sequence[Said], place: int, role: Role) -> list[Misreading]:
    """Return the decoys of a phrase's word. Some may turn out to be right readings too."""
    said = phrase[place]
    if role is Role.FRESH and said.word in FRESH_WORDS:
        found = _as(Slip.STALE, [*FRESH_WORDS, ""])
    elif role is Role.ASSENT and place == 0:
        found = _as(Slip.NEGATED, (f"{words} {said.word}" for words in _REFUSALS))
        found += _as(Slip.SWAPPED, ("reject", "refuse", "decline", "dispute", "deny", "oppose"))
        found += _as(Slip.DROPPED, [""])
    elif said.figure or role in (Role.TERM, Role.FRESH):
        before = phrase[place - 1].word if place else ""
        after = phrase[place + 1].word if place + 1 < len(phrase) else ""
        found = [*_of_figure(said, before, after), *_of_sense(said.word, after)]
    else:
        found = []
    return [each for each in found if each.words != (said.word,)]


def _of_figure(said: Said, before: str, after: str) -> Iterator[Misreading]:
    word, numbers = said.word, (*COUNTS, *MULTIPLES)
    is_count = word in COUNTS or (word in ("a", "oh") and said.figure is not None)
    if is_count or word in MULTIPLES or word in RANKS:
        rivals = COUNTS if is_count else MULTIPLES if word in MULTIPLES else RANKS
        yield from _as(Slip.SWAPPED, (rival for rival in rivals if rival != TWINS.get(word)))
        yield from _as(Slip.TWIN, [TWINS[word]] if word in TWINS else [])
        yield from _as(Slip.DROPPED, [""])
        yield from _as(Slip.ADDED, (f"{word} {other}" for other in numbers))
        if before not in numbers:
            yield from _as(Slip.ADDED, (f"{other} {word}" for other in COUNTS))
    elif word in MONTHS and (said.figure or word not in ("may", "march")):
        yield from _as(Slip.SWAPPED, MONTHS)
        yield from _as(Slip.DROPPED, [""])
    elif word in _UNITS and (said.figure or before in numbers):
        yield from _as(Slip.SWAPPED, sorted(set(_UNITS.values()) - {_UNITS[word]}))
        yield from _as(Slip.SWAPPED, () if _UNITS[word] == "dollars" else ["u. s. dollars"])
        yield from _as(Slip.DROPPED, [""])
        yield from _as(Slip.ADDED, (f"{country} {word}" for country in sorted(_COUNTRIES)))
        yield from _as(Slip.ADDED, (f"{word} {other}" for other in COUNTS))
    elif said.figure is Figure.MONEY and any(word in name.split() for name in _COUNTRIES):
        yield from _as(Slip.SWAPPED, sorted(_COUNTRIES) if word in _COUNTRIES else ())
        yield from _as(Slip.DROPPED, [] if word.endswith(".") else [""])
    elif said.figure and word in ("point", "half", "quarter", "quarters"):
        yield from _as(Slip.DROPPED, [""])
    elif (unit := word.removesuffix("s")) in TIME_UNITS:
        if before in (*numbers, "per", "business", "calendar", "working"):
            plural = word.removeprefix(unit)
            yield from _as(Slip.SWAPPED, (other + plural for other in TIME_UNITS))


def _of_sense(word: str, after: str) -> Iterator[Misreading]:
    if word in NEGATIONS or word == "minus":
        yield from _as(Slip.DROPPED, [""])
    if word in AUXILIARIES and after not in NEGATIONS:
        yield from _as(Slip.NEGATED, (f"{word} not", f"{word} never"))
    for pair in _OPPOSITES:
        if (
            word in pair
            and after not in NEGATIONS
            and not (word == pair[0] and pair[1] in _NEARLY_ALIKE)
        ):
            yield from _as(Slip.NEGATED, pair)


def _as(slip: Slip, texts: Iterable[str]) -> list[Misreading]:
    return [Misreading(slip, tuple(text.split())) for text in texts]
