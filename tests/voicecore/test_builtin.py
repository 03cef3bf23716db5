"""The builtin engine's embedding, and the pieces that it is made of."""

import numpy as np
import pytest
from scipy.linalg import logm

from tests.support.voices import say
from tests.voicecore.speech import LOGINS
from voicecore.dsp.activity import analyse
from voicecore.dsp.bandwidth import Band
from voicecore.dsp.channels import equalise
from voicecore.engines.builtin.covariance import LogCovariance
from voicecore.engines.builtin.front_ends import Features
from voicecore.engines.loading import load_embedder
from voicelab.conditions import phone


@pytest.fixture(scope="module")
def embed():
    embedder = load_embedder("builtin")
    return lambda samples, band: embedder.embed(analyse(samples), band)


@pytest.mark.parametrize("band", Band)
def test_neither_gain_nor_polarity_changes_an_embedding(embed, band):
    speech = say("john", LOGINS[0])
    assert embed(speech, band) @ embed(-speech / 30, band) == pytest.approx(1, abs=0.002)


@pytest.mark.parametrize("band", Band)
def test_another_microphone_changes_an_embedding_less_than_other_words_do(embed, band):
    speech = say("john", LOGINS[0])
    coloured = equalise(speech, (0, 300, 1_000, 3_000, 8_000), (0.4, 0.7, 1, 2, 0.6))
    voice = embed(speech, band)
    assert voice @ embed(coloured, band) > 0.9 > voice @ embed(say("john", LOGINS[1]), band)


def test_the_narrow_embedding_survives_a_telephone_line(embed):
    speech = say("ljspeech", LOGINS[0])
    heard = phone(speech, np.random.default_rng(0))
    assert embed(speech, Band.NARROW) @ embed(heard, Band.NARROW) > 0.8


@pytest.mark.parametrize("band", Band)
def test_a_beep_with_a_singular_covariance_still_has_a_unit_embedding(embed, band):
    tone = np.sin(2 * np.pi * 1_000 * np.arange(32_000) / 16_000).astype(np.float32)
    tone[16_000:] /= 100
    assert np.linalg.norm(embed(tone, band)) == pytest.approx(1, abs=1e-4)


def test_the_distance_between_covariances_is_that_between_their_logarithms():
    rng = np.random.default_rng(0)
    clips = [np.float32(rng.normal(0, 30, (200, 4)) @ rng.normal(size=(4, 4))) for _ in range(2)]
    summary = LogCovariance(spreads=np.ones(4, np.float32))
    one, other = (summary.of(Features(frames=clip, timbre=np.zeros(0))) for clip in clips)
    logarithms = [logm(np.float64(clip.T @ clip) / len(clip)) for clip in clips]
    expected = np.linalg.norm(logarithms[0] - logarithms[1]) / np.sqrt(2)
    assert np.linalg.norm(one - other) == pytest.approx(expected, rel=0.01)
