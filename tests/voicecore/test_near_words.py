"""Finding words that sound alike, and scoring spellings against what was heard."""

import random
from itertools import product

import numpy as np
import pytest

from voicecore.words.dictionary import Dictionary, dictionary
from voicecore.words.lexicon import pronounce
from voicecore.words.recogniser.spelling import ANY_WORD, Transcript
from voicecore.words.statement.sounds import phones_apart
from voicecore.words.vocabulary import Vocabulary, vocabulary
from voicelab.words_trials.swaps import near_swap

ALPHABET = "_??? etaonihsrdlumwcfgypbvk'xjqz"


def heard(steps):
    """Each step has one sure letter, and every other is 10 nats behind."""
    letters = np.full((len(steps), len(ALPHABET)), -10, np.float32)
    letters[np.arange(len(steps)), [ALPHABET.index(step) for step in steps]] = 0
    return Transcript(letters)


def test_the_search_finds_what_comparing_every_pair_finds():
    words = random.Random(0).sample([w for w in dictionary() if w.isalpha() and len(w) < 6], 400)
    small, n_found = Vocabulary(words), 0
    for word in ("candle", "stone", "bitter", "lane"):
        apart = {other: phones_apart(word, other) for other in words}
        expected = {other for other, distance in apart.items() if 0 < distance <= 2}
        found = small.neighbours(word, 2)
        assert {each.text for each in found} <= expected
        # Of words that sound the same, one stands for all.
        assert all({each.phones for each in found} & set(pronounce(other)) for other in expected)
        n_found += len(found)
    assert n_found > 20


def test_homophones_and_forms_of_a_word_are_not_its_neighbours():
    def near(word):
        return {each.text for each in vocabulary().neighbours(word, 1)}

    assert "fifty" in near("fifteen") & near("15")
    assert "talked" in near("walked")
    assert near("walked").isdisjoint({"walk", "walks", "walked"})
    assert "write" not in near("right")


def test_a_swap_changes_one_long_word_by_the_phones_asked_for():
    text = ["the", "painter", "left", "his", "basket", "at", "the", "station"]
    for distance, seed in product((1, 2), range(5)):
        swapped = near_swap(" ".join(text), distance, random.Random(seed)).split()
        ((said, written),) = [pair for pair in zip(text, swapped, strict=True) if len({*pair}) > 1]
        assert said in ("painter", "basket", "station")
        assert phones_apart(said, written) == distance
    assert near_swap("it is so", 1, random.Random(0)) is None


def test_a_spelling_costs_what_its_wrong_letters_cost():
    texts = [["hall", "way"], ["hallway"], ["hill", "way"], ["hal", "way"], ["hall", ANY_WORD]]
    costs = heard("_hha_l_l _way_").costs(texts)
    assert costs == pytest.approx([0, 0, 10, 10 - np.log(3), 0], abs=1.2)
    assert heard("hal").costs([["hall"]])[0] == np.inf  # A double letter needs a blank between.


def test_the_dictionary_finds_whole_words_only_with_all_their_pronunciations():
    found = Dictionary(["a AH\n", "read R EH D\n", "read(2) R IY D\n", "reader R IY D ER\n"])
    assert dict(found) == {"a": "AH", "read": "R EH D|R IY D", "reader": "R IY D ER"}
    assert len(found) == 3
    assert not any(word in found for word in ("", "rea", "reade", "readers", "read(2)"))
