"""Getting the second opinion's model, and going without it. Nothing here downloads it."""

import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from tests.support.receivers import answer, receiving
from voicecore import words_model
from voicecore.errors import ModelUnavailableError, SelfTestError
from voicecore.words import load_words, opinion
from voicecore.words.alignment import Span
from voicecore.words.recogniser import GRAPH_FILE
from voicecore.words.recogniser.spelling import ANY_WORD
from voicecore.words_model import SETTING, installed_words_model, words_model_if_possible


@pytest.fixture
def requests(monkeypatch):
    """What a hub that refuses everything was asked for."""
    with receiving(answer(403)) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv(SETTING)
        yield hub.received


def test_a_failed_download_is_reported_and_leaves_nothing(requests, tmp_path):
    said = []
    assert words_model_if_possible(tmp_path, say=said.append) is None
    assert "403" in said[-1]
    assert "without a second opinion" in said[-1]
    assert [words_model.WAV2VEC2.revision in each.path for each in requests] == [True]
    assert list(tmp_path.iterdir()) == []


def test_an_installed_model_is_not_fetched_again_and_can_be_switched_off(
    requests, tmp_path, monkeypatch
):
    (model := tmp_path / "8aa76ab2243c-wav2vec2-1").mkdir()
    assert words_model_if_possible(tmp_path, say=pytest.fail) == model
    monkeypatch.setenv(SETTING, "Off")
    assert words_model_if_possible(tmp_path, say=pytest.fail) is None
    assert installed_words_model(tmp_path) is None
    assert requests == []


@pytest.mark.parametrize("name", ["other.safetensors", "absent"])
def test_a_setting_that_names_other_weights_is_an_error(requests, tmp_path, monkeypatch, name):
    (tmp_path / "other.safetensors").write_bytes(b"other weights")
    monkeypatch.setenv(SETTING, str(tmp_path / name))
    with pytest.raises(ModelUnavailableError, match=SETTING):
        words_model_if_possible(tmp_path / "models", say=pytest.fail)
    assert requests == []


def test_installs_at_once_fetch_once_and_clear_what_a_killed_one_left(tmp_path, monkeypatch):
    fetched = []

    def fetch(file, folder):
        fetched.append(file)
        time.sleep(0.1)  # For the others to arrive.

    monkeypatch.delenv(SETTING)
    monkeypatch.setattr(words_model, "fetch", fetch)
    monkeypatch.setattr(words_model, "_convert", lambda weights, draft: None)
    (tmp_path / ".partial-words" / "model").mkdir(parents=True)
    with ThreadPoolExecutor(3) as threads:
        found = set(threads.map(words_model.fetch_words_model, [tmp_path] * 3))
    assert len(fetched) == 1
    assert found == set(tmp_path.iterdir()) == {installed_words_model(tmp_path)}


def test_a_damaged_model_fails_its_self_test(tmp_path):
    (tmp_path / GRAPH_FILE).write_bytes(b"not a graph")
    with pytest.raises(SelfTestError, match="Delete"):
        load_words(tmp_path)


def test_a_word_too_brief_for_its_letters_loses_to_every_rival(monkeypatch, tmp_path):
    """Neither spelling fits in two steps, and the difference of their costs must not be NaN."""
    two_steps = SimpleNamespace(letters=lambda samples: np.zeros((2, 32), np.float32))
    monkeypatch.setattr(opinion, "open_recogniser", lambda folder: two_steps)
    heard = opinion.SecondOpinion(tmp_path, np.ones(640, np.float32), ["include"], [Span(0, 0.04)])
    assert heard.gains(0, 1, ["exclude", ANY_WORD]).tolist() == [np.inf, np.inf]
