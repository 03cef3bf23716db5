"""The check of a spoken statement, on synthetic voices."""

from datetime import date

import numpy as np
import pytest

from tests.support.voices import say
from voicecore.audio import RATE_HZ
from voicecore.statements import (
    BadStatementError,
    FreshStatements,
    Kind,
    Term,
    compose,
    plain_statement,
)
from voicecore.words import check_statement

FIXED = compose(
    "Ada Lovelace",
    [
        Term(kind=Kind.TITLE, text="Consulting Agreement"),
        Term(kind=Kind.PARTY, text="Harbor Books Inc."),
        Term(kind=Kind.AMOUNT, text="15,000 USD", label="fee"),
        Term(kind=Kind.DATE, text="2027-03-01", label="start date"),
        Term(kind=Kind.TEXT, text="The client may not cancel"),
        Term(kind=Kind.TEXT, text="Travel is included"),
    ],
)
ASSENT, PARTY, FEE, START, BAN, TRAVEL, TODAY, FRESH = range(1, 9)


def at_signing(nonce):
    return FreshStatements().at_signing(
        FIXED, day=date(2027, 1, 4), nonce=nonce, original_sha256=""
    )


STATEMENT = at_signing("now")
LAST_WORD = STATEMENT.spoken.rstrip(".").split()[-1]


@pytest.fixture(params=["john", "ljspeech"])
def voice(request):
    return request.param


def read(voice, written="", said=""):
    """A sentence at a time, so that those which stay the same are synthesised once."""
    assert written in STATEMENT.spoken
    sentences = STATEMENT.spoken.replace(written, said, 1).rstrip(".").split(". ")
    return np.concatenate([say(voice, f"{text}.") for text in sentences])


def test_a_right_reading_passes_with_every_phrase_checked(voice):
    result = check_statement(say(voice, STATEMENT.spoken), STATEMENT)
    assert (result.passed, result.missed_phrases, result.unchecked_phrases) == (True, (), ())


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("U S dollars", "dollars"),
        ("the first of march twenty twenty seven", "March first, two thousand and twenty seven"),
        ("incorporated", "Inc"),
    ],
)
def test_another_right_way_of_saying_it_passes(voice, written, said):
    assert check_statement(read(voice, written, said), STATEMENT).missed_phrases == ()


@pytest.mark.parametrize(
    ("written", "said", "phrase"),
    [
        ("accept", "do not accept", ASSENT),
        ("Consulting Agreement", "Mortgage Deed", ASSENT),
        ("Harbor Books incorporated", "Northern Steel limited", PARTY),
        ("fifteen", "fifty", FEE),
        ("fifteen", "nineteen", FEE),
        ("thousand", "hundred", FEE),
        ("thousand", "thousand five hundred", FEE),
        ("U S dollars", "Canadian dollars", FEE),
        ("U S dollars", "euros", FEE),
        ("march", "April", START),
        ("twenty twenty", "twenty thirty", START),
        ("may not", "may", BAN),
        ("client", "supplier", BAN),
        ("is included", "is not included", TRAVEL),
        ("Travel is included. ", "", TRAVEL),
        ("fourth", "ninth", TODAY),
        (f", {LAST_WORD}", "", FRESH),
        (STATEMENT.phrases[-1].spoken, at_signing("earlier").phrases[-1].spoken, FRESH),
    ],
)
def test_a_misreading_names_its_phrase_and_no_other(voice, written, said, phrase):
    assert check_statement(read(voice, written, said), STATEMENT).missed_phrases == (phrase,)


def test_a_hurried_thousand_does_not_pass_for_a_million(voice):
    statement = plain_statement("The fee is 57,000,180 euros.")
    assert check_statement(say(voice, statement.spoken), statement).passed
    hurried = say(voice, statement.spoken.replace("million", "thousand"))
    assert check_statement(hurried, statement).missed_phrases == (0,)


@pytest.mark.parametrize(
    ("speaker", "said", "written"),
    [("john", "61,650 euros", "61,600 euros"), ("ljspeech", "99,318.83 USD", "99,818.83 USD")],
)
def test_a_number_word_that_the_network_glosses_over_still_counts(speaker, said, written):
    said, written = (plain_statement(f"The fee is {amount}.") for amount in (said, written))
    samples = say(speaker, said.spoken)
    assert check_statement(samples, said).passed
    assert check_statement(samples, written).missed_phrases == (0,)


def test_a_pause_that_a_noise_gate_has_emptied_is_not_taken_for_speech(voice):
    statement = plain_statement("The client may not cancel. Travel is included.")
    first, second = say(voice, "The client may not cancel."), say(voice, "Travel is included.")
    margin = RATE_HZ // 4
    gated = np.concatenate([first[:-margin], np.zeros(RATE_HZ, np.float32), second[margin:]])
    assert check_statement(gated, statement).passed


def test_a_phrase_with_a_word_outside_the_dictionary_is_marked_and_its_figures_still_count(voice):
    statement = plain_statement("Travel is included.", "Zbyszko Oyelaran will pay 40 euros.")
    result = check_statement(say(voice, statement.spoken), statement)
    assert (result.missed_phrases, result.unchecked_phrases) == ((), (1,))
    misread = say(voice, statement.spoken.replace("forty", "sixty"))
    assert check_statement(misread, statement).missed_phrases == (1,)


def test_a_reading_that_stops_early_misses_the_rest(voice):
    assert check_statement(say(voice, FIXED.spoken), STATEMENT).missed_phrases == (TODAY, FRESH)


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(0),
        np.zeros(RATE_HZ),
        np.full(RATE_HZ, np.nan),
        np.random.default_rng(1).normal(0, 0.1, 500),
        np.random.default_rng(1).normal(0, 0.1, 20 * RATE_HZ),
    ],
    ids=["nothing", "silence", "not numbers", "a click", "noise"],
)
def test_what_is_not_speech_misses_every_phrase(samples):
    result = check_statement(samples.astype(np.float32), STATEMENT)
    assert result.missed_phrases == tuple(range(len(STATEMENT.phrases)))


@pytest.mark.parametrize("text", ["Zbyszko Oyelaran", "rent " * 500])
def test_a_statement_with_nothing_or_too_much_to_check_is_refused(text):
    with pytest.raises(BadStatementError):
        check_statement(np.zeros(RATE_HZ, np.float32), plain_statement(text))
