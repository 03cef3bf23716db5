import random
import re
import subprocess
import sys
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.places import REPOSITORY
from voicecore.prompts import GrammarPrompts
from voicecore.prompts.grammar import OUTCOMES
from voicecore.prompts.vocabulary import SLOTS
from voicecore.words.lexicon import pronounce, read_words
from voicecore.words.rule import content_words

sources = st.integers().map(lambda seed: GrammarPrompts(random.Random(seed)))
VOCABULARY = [word.lower() for words in SLOTS.values() for word in words]


def checked_words(prompt):
    words = read_words(prompt)
    return [words[place].text for place in content_words(words)]


def edit_distance(first, second):
    row = list(range(len(second) + 1))
    for mine in first:
        previous, row = row, [row[0] + 1]
        for n, theirs in enumerate(second):
            row.append(min(previous[n] + (mine != theirs), previous[n + 1] + 1, row[n] + 1))
    return row[-1]


@given(sources)
def test_a_prompt_is_a_sentence_with_the_right_articles(source):
    prompt = source.check_prompt()
    assert re.fullmatch(r"[A-Z][A-Za-z, ]+[a-z]\.", prompt)
    words = read_words(prompt)
    for article, following in pairwise(words):
        if article.text in ("a", "an"):
            starts_with_vowel = following.pronunciations[0][0][0] in "AEIOU"
            assert (article.text == "an") == starts_with_vowel


@given(sources)
def test_the_checked_words_are_exactly_one_from_each_slot(source):
    checked = set(checked_words(source.check_prompt()))
    assert len(checked) == len(SLOTS)
    assert all(checked & {word.lower() for word in words} for words in SLOTS.values())


def test_every_word_is_drawn_and_prompts_do_not_repeat():
    source = GrammarPrompts(random.Random(0))
    drawn = {frozenset(checked_words(source.check_prompt())) for _ in range(1_000)}
    assert len(drawn) == 1_000
    assert frozenset().union(*drawn) == set(VOCABULARY)
    assert len(set(VOCABULARY)) == len(VOCABULARY)
    assert OUTCOMES >= 2**24


def test_the_default_source_cannot_be_steered_by_seeding():
    def first_prompt():
        random.seed(1)
        return GrammarPrompts().check_prompt()

    assert first_prompt() != first_prompt()


@given(sources)
def test_enrolment_is_four_long_sentences_that_share_no_content_word(source):
    prompts = source.enrolment_prompts()
    checked = [word for prompt in prompts for word in checked_words(prompt)]
    assert len(prompts) == 4
    assert len(set(checked)) == len(checked)
    fast_reading_seconds = sum(word.n_phones for word in read_words(" ".join(prompts))) / 17
    assert fast_reading_seconds > 14


@pytest.mark.parametrize("slot", SLOTS)
def test_the_words_of_a_slot_are_long_and_at_least_three_phones_apart(slot):
    words = {word: pronounce(word.lower()) for word in SLOTS[slot]}
    assert [word for word, ways in words.items() if min(map(len, ways), default=0) < 6] == []
    for first, second in combinations(words, 2):
        nearest = min(edit_distance(a, b) for a in words[first] for b in words[second])
        assert nearest >= 3, (first, second)


def test_prompts_load_no_speech_library():
    script = "import sys, voicecore.prompts; print({'numpy', 'pocketsphinx'} & set(sys.modules))"
    output = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=REPOSITORY)
    assert output.strip() == "set()"
