"""English words in use, searchable by sound. They are what a reader might say instead."""

import struct
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from pocketsphinx import get_model_path

from voicecore.errors import ModelUnavailableError
from voicecore.words.dictionary import dictionary
from voicecore.words.lexicon import Phones, pronounce

_INVENTORY = """
    - AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V
    W Y Z ZH
"""
_PHONES = _INVENTORY.split()
_NUMBERS = {phone: number for number, phone in enumerate(_PHONES)}  # Zero pads a short word.
_MOST_NEIGHBOURS = 100  # A short word has many hundreds.
_LONGEST = 20  # In phones.
_ENDINGS = ("'s", "s'", "ies", "ied", "ing", "es", "ed", "ly", "s", "d", "e", "y")
_LEAST_STEM = 3
_QUANTISER_BYTES = 4 + 3 * 4 * 2**16
_UNIGRAM = np.dtype([("log_probability", "<f4"), ("back_off", "<f4"), ("next", "<u4")])


@dataclass(frozen=True, slots=True)
class Neighbour:
    text: str
    phones: Phones
    distance: int  # The fewest phones to add, drop or change.
    rank: int  # Among all the words, from the commonest.


class Vocabulary:
    def __init__(self, words: list[str]) -> None:
        """words: of the dictionary, the commonest first."""
        self._texts: list[str] = []
        packed, entries = bytearray(), dictionary()
        for word in words:
            for phones in map(str.split, entries[word].split("|")):
                if len(phones) <= _LONGEST:
                    self._texts.append(word)
                    packed += bytes(map(_NUMBERS.__getitem__, phones)).ljust(_LONGEST, b"\0")
        self._rows = np.frombuffer(packed, np.uint8).reshape(-1, _LONGEST)
        self._lengths = np.count_nonzero(self._rows, axis=1).astype(np.int8)
        self._sets = np.zeros(len(self._rows), np.int64)  # A bit for each phone that a word has.
        for column in self._rows.T:
            self._sets |= (np.int64(1) << column) & ~1

    def neighbours(self, word: str, reach: int) -> list[Neighbour]:
        """Return words that sound like this one, but neither the same nor a form of it.

        The nearest come first, and among those the commonest.
        """
        found = [each for phones in pronounce(word) for each in self._near(phones, reach)]
        same, stems = {each.text for each in found if not each.distance}, _stems(word)
        nearest: dict[Phones, Neighbour] = {}
        for each in sorted(found, key=lambda each: each.distance):
            is_form = each.text[0] == word[0] and not stems.isdisjoint(_stems(each.text))
            if each.text not in same and not is_form:
                nearest.setdefault(each.phones, each)
        return list(nearest.values())

    def _near(self, phones: Phones, reach: int) -> list[Neighbour]:
        row = [_NUMBERS[phone] for phone in phones]
        own = sum(1 << number for number in set(row))
        # Each change brings in at most one new phone and takes out at most one.
        places = np.flatnonzero(np.bitwise_count(self._sets ^ own) <= 2 * reach)
        places = places[np.abs(self._lengths[places] - min(len(row), 2 * _LONGEST)) <= reach]
        places = places[np.bitwise_count(self._sets[places] & ~own) <= reach]
        if not len(places):
            return []
        others = np.ascontiguousarray(self._rows[places, : len(row) + reach].T)
        steps = np.arange(len(others) + 1, dtype=np.int8)[:, None]
        costs = np.repeat(steps, len(places), axis=1)
        for number in row:
            changed = costs[:-1] + (others != number)
            costs += 1
            np.minimum(costs[1:], changed, out=costs[1:])
            costs = np.minimum.accumulate(costs - steps) + steps
        distances = costs[self._lengths[places], np.arange(len(places))]
        close = np.flatnonzero(distances <= reach)
        close = close[np.argsort(distances[close], kind="stable")[:_MOST_NEIGHBOURS]]
        return [
            Neighbour(self._texts[place], self._phones(place), distance, place)
            for place, distance in zip(
                places[close].tolist(), distances[close].tolist(), strict=True
            )
        ]

    def _phones(self, place: int) -> Phones:
        return tuple(map(_PHONES.__getitem__, self._rows[place].tobytes().rstrip(b"\0")))


def _stems(word: str) -> set[str]:
    cut = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
    return {word, *(stem for stem in cut if len(stem) >= _LEAST_STEM)}


@cache
def vocabulary() -> Vocabulary:
    known = dictionary()
    words = [word for word in _by_frequency() if word in known and word.replace("'", "").isalpha()]
    return Vocabulary(words)


def _by_frequency() -> list[str]:
    """Read the unigrams of PocketSphinx's trigram model. The file ends with their spellings."""
    try:
        with Path(get_model_path("en-us/en-us.lm.bin")).open("rb") as file:
            _, _, n_words, _, _ = struct.unpack("<19sB3I", file.read(32))
            unigrams = np.fromfile(file, _UNIGRAM, n_words, offset=_QUANTISER_BYTES)
            file.seek(-16 * n_words, 2)
            spellings = file.read().split(b"\0")[-n_words - 1 : -1]
        order = np.argsort(-unigrams["log_probability"], kind="stable")
        return [spellings[place].decode() for place in order]
    except (OSError, ValueError, IndexError, struct.error) as error:
        raise ModelUnavailableError(
            "PocketSphinx's language model is missing or damaged: reinstall pocketsphinx."
        ) from error
