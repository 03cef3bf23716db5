"""How long words take to read, estimated from their spelling."""

import re

MAX_STATEMENT_SECONDS = 30
MAX_READING_SECONDS = 60  # Leaves room for a slow reader.
CLOSING_SECONDS = 7.5  # For the date and the fresh words, which are added at signing.

_SYLLABLE_SECONDS = 0.21
_PAUSE_SECONDS = 0.25
_SYLLABLE = re.compile(
    r"(?!(?<=[a-z][^aeiouyl\W])es?\b)[aeiouy]+"  # Vowels, but for a silent e,
    r"|\b[b-df-hj-np-tv-xz]\b"  # a letter said by its name,
    r"|[b-df-hj-np-tv-xz]{5}"  # consonants too many to go without a vowel,
    r"|[^\W\x00-\u024f]"  # or a character of another script.
)


def reading_seconds(spoken: str) -> float:
    """Return the time that a phrase takes at a careful pace, with the pause after it."""
    return _SYLLABLE_SECONDS * len(_SYLLABLE.findall(spoken.lower())) + _PAUSE_SECONDS
