"""From written English to phones, by PocketSphinx's dictionary."""

import re
import unicodedata
from dataclasses import dataclass

from voicecore import numerals
from voicecore.words.dictionary import dictionary

Phones = tuple[str, ...]

_TOKEN = re.compile(
    r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+|(?:st|nd|rd|th)\b)?"  # A numeral,
    r"|[^\W0-9_]+(?:'[^\W0-9_]+)*"  # or letters, with apostrophes inside.
)
_APOSTROPHES = str.maketrans("\u2018\u2019\u02bc`\u00b4", "'''''")


@dataclass(frozen=True, slots=True)
class Word:
    text: str  # In lower case, without accents or punctuation.
    pronunciations: tuple[Phones, ...]  # Empty for a word outside the dictionary.

    @property
    def n_phones(self) -> int:
        return min(map(len, self.pronunciations), default=0)


def read_words(text: str) -> list[Word]:
    """Split any text into words. Punctuation and symbols only separate them."""
    decomposed = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).casefold()
    plain = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return [Word(token, pronounce(token)) for token in _TOKEN.findall(plain)]


def pronounce(token: str) -> tuple[Phones, ...]:
    entries = dictionary()
    if token[0] in "0123456789":
        spoken = [reading.split() for reading in numerals.readings(token)]
        return tuple(
            tuple(phone for word in words for phone in pronounce(word)[0])
            for words in spoken
            if all(word in entries for word in words)
        )
    if token in entries:
        return tuple(tuple(phones.split()) for phones in entries[token].split("|"))
    if token.endswith("'s") and token[:-2] in entries:
        return tuple((*phones, "Z") for phones in pronounce(token[:-2]))
    return ()
