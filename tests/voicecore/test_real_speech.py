"""Both engines on real speakers. Calibration saw them, so these guard and do not measure."""

from collections import Counter
from functools import cache

import numpy as np
import pytest

from voicecore import checks
from voicecore.audio import decode_file, resample
from voicecore.cards import ENGINE_NAMES
from voicecore.dsp.channels import add_noise, coloured_noise
from voicecore.engines import load_engine
from voicecore.errors import EnrolmentRefusedError
from voicelab.conditions import open_conditions, phone
from voicelab.corpus import Role, read_corpus

pytestmark = pytest.mark.corpus

N_SPEAKERS = 10


@pytest.fixture(scope="module", params=ENGINE_NAMES)
def engine(request):
    weights = request.getfixturevalue("speaker_model") if request.param == "neural" else None
    return load_engine(request.param, speaker_model=weights)


@cache
def spoken(folder, role):
    """Return up to four clips from each of the first speakers who have both roles."""
    clips = read_corpus(folder)
    roles = [{clip.speaker for clip in clips if clip.role is r} for r in (Role.ENROL, Role.TEST)]
    return [
        [clip.decode() for clip in [c for c in clips if (c.speaker, c.role) == (s, role)][:4]]
        for s in sorted(set.intersection(*roles))[:N_SPEAKERS]
    ]


@pytest.fixture(scope="module")
def voiceprints(engine, corpora):
    enrolments = spoken(corpora / "dev", Role.ENROL)
    return [checks.enrol(engine, [checks.Take(s) for s in takes]) for takes in enrolments]


@pytest.fixture(scope="module")
def noises(corpora):
    return [decode_file(path) for path in sorted((corpora / "noise").iterdir())]


def outcomes(engine, voiceprints, corpora, channel, *, shift=0):
    tests = spoken(corpora / "dev", Role.TEST)
    return Counter(
        checks.verify(engine, voiceprints[number - shift], channel(samples), text=None).outcome
        for number, clips in enumerate(tests)
        for samples in clips
    )


def by_phone(samples):
    return phone(samples, np.random.default_rng(0))


def by_phone_with_samples_repeated(samples):
    return np.repeat(resample(by_phone(samples), from_hz=16_000, to_hz=8_000), 2)


def test_speakers_are_turned_away_no_more_than_the_card_declares(engine, voiceprints, corpora):
    found = outcomes(engine, voiceprints, corpora, np.copy)
    declared = engine.card.false_non_match_rate
    standard_error = np.sqrt(declared * (1 - declared) / found.total())
    assert 1 - found["accept"] / found.total() <= declared + 2 * standard_error


@pytest.mark.parametrize("channel", [np.copy, by_phone])
def test_other_speakers_do_not_get_in(engine, voiceprints, corpora, channel):
    assert outcomes(engine, voiceprints, corpora, channel, shift=1)["accept"] == 0


@pytest.mark.parametrize("channel", [by_phone, by_phone_with_samples_repeated])
def test_a_speaker_on_the_telephone_is_never_rejected(engine, voiceprints, corpora, channel):
    found = outcomes(engine, voiceprints, corpora, channel)
    assert found["reject"] == 0
    assert found["accept"] > 0


def test_recorded_noises_are_flagged_and_never_enrolled(engine, noises):
    for noise in noises:
        assert checks.inspect(noise, text=None).spoof == "high"
        with pytest.raises(EnrolmentRefusedError):
            checks.enrol(engine, [checks.Take(noise)] * 3)


@pytest.mark.parametrize("name", ["dev", "accented"])
def test_speech_in_moderate_noise_is_usable(corpora, noises, name):
    clips = [samples for clips in spoken(corpora / name, Role.TEST) for samples in clips]
    noisy = [add_noise(s, noises[n % len(noises)], snr_db=15) for n, s in enumerate(clips)]
    assert all(checks.inspect(samples, text=None).usable for samples in clips + noisy)


def test_speech_in_loud_noise_is_called_noisy_and_not_irregular(corpora):
    clips = [samples for clips in spoken(corpora / "accented", Role.TEST) for samples in clips]
    rumble = coloured_noise(10 * 16_000, np.random.default_rng(0), slope=1)
    found = [checks.inspect(add_noise(s, rumble, snr_db=3), text=None) for s in clips]
    faults = {each.fault for each in found if each.spoof == "high"}
    assert "too_noisy" in faults
    assert "not_speech" not in faults


def test_a_codec_that_cuts_the_treble_is_never_called_another_speaker(engine, voiceprints, corpora):
    (opus,) = open_conditions(["opus@6"]).values()
    found = outcomes(engine, voiceprints, corpora, lambda s: opus(s, np.random.default_rng(0)))
    assert found["reject"] == 0
