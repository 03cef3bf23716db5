"""The words check on real readers, none of whom it was tuned on."""

import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks.places import DOWNLOADS
from sayso.cli.words import prompts
from voicecore.audio import RATE_HZ
from voicecore.errors import ModelUnavailableError
from voicecore.words import check_words
from voicecore.words_model import fetch_words_model
from voicelab.conditions import open_conditions
from voicelab.corpus import read_corpus
from voicelab.errors import BadCorpusError
from voicelab.words_trials.recordings import HALF, WRONG, Setup, corpus_trials, held_out_readings
from voicelab.words_trials.running import RIGHT
from voicelab.words_trials.swaps import SWAPS

pytestmark = pytest.mark.corpus


@pytest.fixture(scope="module")
def words_model():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("SAYSO_WORDS_MODEL")
        try:
            return fetch_words_model(DOWNLOADS)
        except ModelUnavailableError as error:
            pytest.skip(str(error))


def sample(corpus, size, join=1):
    readings = held_out_readings(read_corpus(corpus), join=join)
    return readings[:: len(readings) // size][:size]


def pass_rate(trials, kind):
    return np.mean([trial.passed for trial in trials if trial.kind == kind])


def test_readers_pass_for_their_own_text_and_not_for_another_or_for_half(corpora):
    trials = corpus_trials(sample(corpora / "dev", 50), Setup(halves=True))
    assert pass_rate(trials, RIGHT) >= 0.98
    assert pass_rate(trials, WRONG) == 0
    assert pass_rate(trials, HALF) == 0


@pytest.mark.parametrize("name", ["noise", "room"])
def test_readers_pass_in_noise_and_in_rooms(corpora, name):
    (condition,) = open_conditions([name], corpus=corpora / "dev").items()
    setup = Setup(n_wrong=0, condition=condition)
    assert pass_rate(corpus_trials(sample(corpora / "dev", 60), setup), RIGHT) >= 0.95


def test_most_accented_readers_pass_on_a_text_of_a_prompts_length(corpora):
    trials = corpus_trials(sample(corpora / "accented", 60, join=2), Setup())
    assert pass_rate(trials, RIGHT) >= 0.9
    assert pass_rate(trials, WRONG) == 0


def test_the_second_opinion_catches_near_words_that_the_hmms_let_through(corpora, words_model):
    readings = sample(corpora / "dev", 30)
    alone = corpus_trials(readings, Setup(n_wrong=0, swaps=True))
    helped = corpus_trials(readings, Setup(n_wrong=0, swaps=True, words_model=words_model))
    assert pass_rate(helped, RIGHT) >= 0.95
    assert pass_rate(helped, SWAPS[1]) < min(pass_rate(alone, SWAPS[1]), 0.35)
    assert pass_rate(helped, SWAPS[2]) < 0.2


def test_a_minute_of_reading_passes(corpora):
    clips = [reading[0] for reading in held_out_readings(read_corpus(corpora / "dev"))[:20]]
    recordings = [clip.decode() for clip in clips]
    count = int(np.searchsorted(np.cumsum([len(each) for each in recordings]), 60 * RATE_HZ))
    text = " ".join(clip.text for clip in clips[:count])
    assert check_words(np.concatenate(recordings[:count]), text).passed


def test_the_measurement_refuses_a_corpus_without_transcripts(tmp_path):
    (tmp_path / "a.wav").touch()
    (tmp_path / "clips.tsv").write_text("path\tspeaker\trole\na.wav\tann\ttest\n")
    result = CliRunner().invoke(prompts, [str(tmp_path)])
    assert isinstance(result.exception, BadCorpusError)
    assert "two different transcripts" in str(result.exception)
