import contextlib
import gc
import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.voices import say
from voicecore.audio import RATE_HZ
from voicecore.dsp.channels import add_noise, coloured_noise
from voicecore.errors import BadTextError
from voicecore.prompts import GrammarPrompts
from voicecore.prompts.vocabulary import SLOTS
from voicecore.words import check_words

PROMPT = (
    "In September, a creative librarian examined an enormous instrument "
    "at the aquarium in Istanbul."
)
both_voices = pytest.mark.parametrize("voice", ["john", "ljspeech"])


def noise(seconds, slope=1):
    rng = np.random.default_rng(0)
    return 0.1 * coloured_noise(round(seconds * RATE_HZ), rng, slope=slope)


@both_voices
def test_a_recording_passes_for_its_own_prompt_and_for_no_other(voice):
    prompts = [PROMPT, GrammarPrompts(random.Random(voice)).check_prompt()]
    for prompt in prompts:
        result = check_words(say(voice, prompt), prompt)
        assert (result.passed, result.missed) == (True, ())
    for spoken, asked in permutations(prompts, 2):
        assert not check_words(say(voice, spoken), asked).passed


@both_voices
def test_another_word_of_the_same_slot_is_named_as_missed(voice):
    for spoken, asked in [("September", "December"), ("examined", "imagined")]:
        result = check_words(say(voice, PROMPT), PROMPT.replace(spoken, asked))
        assert result.missed == (asked.lower(),)


@both_voices
@pytest.mark.parametrize(("said", "asked"), [("instrument", "umbrella"), ("September", "December")])
def test_one_key_word_that_is_clearly_another_fails_the_reading(voice, said, asked):
    result = check_words(say(voice, PROMPT), PROMPT.replace(said, asked))
    assert (result.passed, result.missed) == (False, (asked.lower(),))


def test_words_that_run_together_in_a_prompt_are_not_taken_for_others():
    """Here "Alaska, a" sounds more like "Lasker, a", and "the original" like "the regional"."""
    for prompt in (
        "At the stadium in Alaska, a helpful composer inspected the expensive necklace recently.",
        "At the hospital in Canada, a sensible gardener requested the original thermometer "
        "yesterday.",
    ):
        assert check_words(say("ljspeech", prompt), prompt).passed


@both_voices
def test_another_form_of_a_word_is_no_swap(voice):
    text = PROMPT.replace("examined", "examines").replace("instrument", "instruments")
    assert check_words(say(voice, PROMPT), text).passed


@both_voices
def test_half_of_the_sentence_does_not_pass(voice):
    for half in np.array_split(say(voice, PROMPT), 2):
        assert not check_words(half, PROMPT).passed
        assert not check_words(np.pad(half, 2 * RATE_HZ), PROMPT).passed


def test_the_right_words_out_of_order_do_not_pass():
    assert not check_words(say("john", PROMPT), " ".join(PROMPT.split()[::-1])).passed


def test_reciting_several_words_for_each_slot_does_not_pass():
    recital = " ".join(word for words in SLOTS.values() for word in words[:3])
    asked = (
        "In February, a friendly engineer collected a wonderful bicycle "
        "at the hospital in Australia."
    )
    assert not check_words(say("john", recital), asked).passed


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(0),
        np.ones(1),
        np.zeros(6 * RATE_HZ),
        np.ones(6 * RATE_HZ),
        np.full(6 * RATE_HZ, np.nan),
        np.full(6 * RATE_HZ, np.inf),
        np.sin(np.arange(6 * RATE_HZ) / 10),
        noise(0.05),
        noise(6, slope=0),
        noise(6, slope=2),
    ],
)
@pytest.mark.parametrize("text", [PROMPT, "Yes I do", "zorblax she zorblax"])
@pytest.mark.filterwarnings("error")
def test_what_is_not_speech_does_not_pass(samples, text):
    assert not check_words(samples.astype(np.float32), text).passed


def test_level_steady_noise_and_long_silences_do_not_matter():
    samples = say("john", PROMPT)
    assert check_words(samples / 100, PROMPT).passed
    assert check_words(add_noise(samples, noise(6), snr_db=10), PROMPT).passed
    assert check_words(np.pad(samples, 25 * RATE_HZ), PROMPT).passed


def test_a_knock_far_louder_than_the_speech_does_not_matter():
    quiet = say("john", PROMPT) / 50
    assert check_words(np.concatenate([noise(0.1) * 3, noise(2) / 5_000, quiet]), PROMPT).passed


def test_timings_are_in_order_and_count_from_the_start_of_the_recording():
    samples = say("ljspeech", PROMPT)
    timings = check_words(np.pad(samples, 5 * RATE_HZ), PROMPT).timings
    assert [each.word for each in timings] == PROMPT.lower().replace(",", "")[:-1].split()
    assert all(
        a.start_seconds < a.end_seconds <= b.start_seconds + 1e-9 for a, b in pairwise(timings)
    )
    loud = 5 + np.flatnonzero(np.abs(samples) > 0.02) / RATE_HZ
    assert timings[0].start_seconds == pytest.approx(loud[0], abs=0.15)
    assert timings[-1].end_seconds == pytest.approx(loud[-1], abs=0.15)


def test_written_forms_and_unknown_words_are_understood():
    samples = say(
        "john", "Zorblax didn't pay forty two well known artists in nineteen eighty four."
    )
    result = check_words(samples, "ZORBLAX didn\u2019t pay 42 (well-known) <artists> in 1984!")
    assert (result.passed, result.missed, result.unchecked) == (True, (), ("zorblax",))


def test_three_short_words_are_enough():
    assert check_words(say("john", "Open the door."), "open the door").passed
    assert not check_words(say("john", "Open the door."), "feed my cat").passed


def test_unknown_words_cannot_swallow_another_sentence():
    assert not check_words(say("john", PROMPT), "zorblax librarian zorblax").passed


@pytest.mark.parametrize(
    "text", ["", " ?! ", "zorblax qwxz", "\u4f60\u597d", "word " * 500, "777777777777 " * 50]
)
def test_text_that_cannot_be_checked_is_refused(text):
    with pytest.raises(BadTextError):
        check_words(noise(1), text)


@given(st.text() | st.text("ab 'st0123456789.,<>|()\0"))
def test_no_text_makes_noise_pass_or_breaks_the_check(text):
    with contextlib.suppress(BadTextError):
        assert not check_words(noise(1), text).passed


def test_checks_leave_no_trace_in_each_other_the_audio_or_the_terminal(capfd):
    samples = say("john", PROMPT)
    first = check_words(samples, PROMPT)
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(check_words, [noise(3), samples] * 2, [PROMPT] * 4))
    assert results[1::2] == [first, first]
    np.testing.assert_array_equal(samples, say("john", PROMPT))
    assert capfd.readouterr() == ("", "")


def test_fresh_texts_do_not_accumulate_in_memory():
    def kept_after(numbers):
        for number in numbers:
            check_words(samples, f"{number} umbrellas")
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    samples = noise(1)
    check_words(samples, "umbrellas")
    tracemalloc.start()
    try:
        before = kept_after(range(20, 25))
        assert kept_after(range(25, 45)) - before < 20_000
    finally:
        tracemalloc.stop()
