"""Texts in which one key word differs from what was read."""

import random
from functools import cache

from voicecore.words.dictionary import dictionary
from voicecore.words.lexicon import read_words
from voicecore.words.rule import KEY_PHONES
from voicecore.words.vocabulary import Vocabulary

SWAPS = {1: "a key word one phone off", 2: "a key word two phones off"}


def near_swap(text: str, distance: int, rng: random.Random) -> str | None:
    """Swap a word of five phones or more for another such, `distance` phones away, if there is one.

    Both are drawn at random, the new word from the whole dictionary rather than from the rivals
    that the check knows. It is never a homophone, nor another form of the same word.
    """
    words = read_words(text)
    places = [place for place, word in enumerate(words) if word.n_phones >= KEY_PHONES]
    for place in rng.sample(places, len(places)):
        near = _whole_dictionary().neighbours(words[place].text, distance)
        nearer = {each.text for each in near if each.distance < distance}
        if choices := sorted({each.text for each in near if _is_key(each.text)} - nearer):
            texts = [word.text for word in words]
            return " ".join([*texts[:place], rng.choice(choices), *texts[place + 1 :]])
    return None


def _is_key(word: str) -> bool:
    return read_words(word)[0].n_phones >= KEY_PHONES


@cache
def _whole_dictionary() -> Vocabulary:
    return Vocabulary([word for word in dictionary() if word.isalpha()])
