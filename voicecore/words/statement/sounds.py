"""How a statement's words sound, and how unlike two texts sound."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from voicecore.words.lexicon import Phones, pronounce

# What the dictionary lacks: units of money, and common ways to say words that are judged singly.
_MORE_SOUNDS = {
    "reais": ("R EY AY S", "R IY AY Z", "HH EY AY S"),
    "real": ("R EY AA L",),
    "riyal": ("R IY Y AA L",),
    "dirham": ("D IH R HH AE M", "D ER AH M"),
    "dirhams": ("D IH R HH AE M Z",),
    "centavo": ("S EH N T AA V OW",),
    "centimes": ("S AA N T IY M Z",),
    "rupiah": ("R UW P IY AH",),
    "naira": ("N AY R AH",),
    "euros": ("Y UH R OW Z",),
    "z.": ("Z EH D",),
    "and": ("AH N",),
    "twenty": ("T W AH N IY", "T W AH D IY"),
    "forty": ("F AO R D IY",),
    "eighty": ("EY D IY",),
    "ninety": ("N AY N D IY",),
    "seventy": ("S EH V AH N D IY",),
    "twentieth": ("T W EH N IY AH TH",),
    "twelfth": ("T W EH L TH",),
}


@lru_cache(maxsize=4_096)
def sounds_of(word: str) -> tuple[Phones, ...]:
    """Return the word's pronunciations, which are none if it is outside the dictionary."""
    more = (tuple(phones.split()) for phones in _MORE_SOUNDS.get(word, ()))
    return tuple(dict.fromkeys([*pronounce(word), *more]))


def phones_apart(first: str, second: str) -> int:
    """Both texts have only words of the dictionary."""
    return min(_distance(*pair) for pair in product(_sounds(first), _sounds(second)))


def _sounds(text: str) -> Iterator[Phones]:
    return (sum(words, ()) for words in product(*map(sounds_of, text.split())))


def _distance(first: Phones, second: Phones) -> int:
    """Return the fewest phones to add, drop or change."""
    row = list(range(len(second) + 1))
    for place, phone in enumerate(first, start=1):
        above, row = row, [place]
        for column, other in enumerate(second):
            row.append(min(above[column] + (phone != other), above[column + 1] + 1, row[-1] + 1))
    return row[-1]
