"""Whole numbers written in English words."""

import re

from voicecore.numerals import cardinal

_SMALL = {cardinal(n): n for n in (*range(1, 20), *range(20, 100, 10))}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_FIRST = "|".join(sorted(_SMALL, key=len, reverse=True))
_ANY = "|".join([_FIRST, "hundred", *_SCALES])

IN_WORDS = (
    rf"(?i:\b(?:{_FIRST})"
    rf"(?:(?:(?:(?<=hundred)|(?<=thousand)|(?<=illion)),?(?:\s+and)?)?[\s-]*(?:{_ANY})){{0,14}}\b)"
)


def number_in(words: str) -> int:
    total = group = 0
    for word in re.findall(_ANY, words.lower()):
        if word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        else:
            group = group * 100 if word == "hundred" else group + _SMALL[word]
    return total + group
