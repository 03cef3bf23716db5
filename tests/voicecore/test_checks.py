from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from tests.support.voices import say
from tests.voicecore.speech import ENROLMENT, LOGINS, takes, voiceprint
from voicecore import checks
from voicecore.audio import decode_wav, encode_wav
from voicecore.checks import Take
from voicecore.dsp.bandwidth import Band
from voicecore.dsp.channels import add_noise, coloured_noise, telephone_band
from voicecore.engines import load_engine
from voicecore.errors import BadTextError, BadVoiceprintError, EnrolmentRefusedError
from voicecore.results import Outcome, Reason, SpoofRisk
from voicecore.voiceprints import Voiceprint
from voicelab.irregular import KINDS, irregular_signal

VOICES = [("john", "ljspeech"), ("ljspeech", "john")]
SILENCE = np.zeros(6 * 16_000, np.float32)


@pytest.fixture
def engine():
    return load_engine("builtin")


def verdict(engine, samples, *, claimed="john", text=None):
    result = checks.verify(engine, voiceprint(claimed), samples, text=text)
    return result.outcome, result.reason


def refusal(engine, spoken):
    with pytest.raises(EnrolmentRefusedError) as refused:
        checks.enrol(engine, spoken)
    return refused.value.reason, refused.value.faulty_takes


@pytest.mark.parametrize(("voice", "other"), VOICES)
@pytest.mark.parametrize("text", LOGINS, ids=["first", "second"])
def test_a_browser_upload_is_accepted_only_as_its_own_speaker(engine, voice, other, text):
    upload = decode_wav(encode_wav(say(voice, text), rate_hz=48_000), max_seconds=30)
    assert verdict(engine, upload, claimed=voice, text=text) == ("accept", None)
    assert verdict(engine, upload, claimed=other, text=text) == ("reject", "other_speaker")


def test_the_right_speaker_saying_other_words_is_rejected(engine):
    assert verdict(engine, say("john", LOGINS[0]), text=LOGINS[1]) == ("reject", "wrong_words")


def test_text_with_nothing_to_check_is_an_error_and_not_a_pass(engine):
    with pytest.raises(BadTextError):
        verdict(engine, say("john", LOGINS[0]), text="")


def test_gain_and_surrounding_silence_do_not_matter(engine):
    padded = np.concatenate([SILENCE, 0.1 * say("john", LOGINS[0]), SILENCE])
    assert verdict(engine, padded) == ("accept", None)


SPOILERS = {
    "too_short": lambda speech: speech[:31_000],
    "silent": lambda speech: SILENCE,
    "too_quiet": lambda speech: speech / speech.std() * np.float32(10 ** (-66 / 20)),
    "too_noisy": lambda speech: add_noise(
        speech, coloured_noise(len(speech), np.random.default_rng(0), slope=0), snr_db=-5
    ),
    "clipped": lambda speech: np.clip(speech / speech.std(), -1, 1) / 2,
    "unexpected": lambda speech: np.append(speech, np.float32("nan")),
}


@pytest.mark.parametrize("reason", SPOILERS)
def test_a_spoilt_recording_of_the_right_speaker_cannot_be_told(engine, reason):
    spoilt = SPOILERS[reason](say("john", LOGINS[0]))
    assert verdict(engine, spoilt, text=LOGINS[0]) == ("cannot_tell", reason)
    assert checks.inspect(spoilt, text=None).fault == reason


def test_empty_audio_is_too_short(engine):
    assert verdict(engine, SILENCE[:0]) == ("cannot_tell", "too_short")
    assert not checks.inspect(SILENCE[:0], text=LOGINS[0]).words
    assert refusal(engine, []) == ("too_short", ())


@pytest.mark.parametrize("kind", KINDS)
def test_an_irregular_signal_is_flagged_and_never_accepted_or_enrolled(engine, kind):
    signal = irregular_signal(kind, 13, np.random.default_rng(1))
    found = checks.inspect(signal, text=None)
    assert (found.spoof, found.usable) == (SpoofRisk.HIGH, False)
    assert verdict(engine, signal)[1] is found.fault
    assert refusal(engine, [Take(signal)]) == (found.fault, (0,))


@pytest.mark.parametrize(("voice", "other"), VOICES)
def test_telephone_audio_is_never_called_another_speaker_nor_accepted_as_one(engine, voice, other):
    call = decode_wav(encode_wav(say(voice, LOGINS[0]), rate_hz=8_000), max_seconds=30)
    assert verdict(engine, call, claimed=voice)[1] in (None, "narrow_band")
    assert verdict(engine, call, claimed=other) == ("cannot_tell", "narrow_band")


def test_telephone_audio_can_be_accepted(engine):
    assert verdict(engine, telephone_band(say("john", LOGINS[0]))) == ("accept", None)


def test_a_voice_enrolled_by_telephone_is_judged_in_that_band(engine):
    by_phone = checks.enrol(engine, [Take(telephone_band(t.samples)) for t in takes("john")])
    stored = Voiceprint.from_bytes(by_phone.to_bytes())
    own, other = (checks.verify(engine, stored, say(v, LOGINS[0]), text=None) for v in VOICES[0])
    assert (own.outcome, other.outcome) == (Outcome.ACCEPT, Outcome.REJECT)


@pytest.mark.parametrize("embed", [lambda size: np.full(size, np.nan), lambda size: 1 / 0])
def test_a_failing_model_is_never_an_accept(engine, embed):
    size = len(engine.backends[Band.WIDE].centre)
    failing = SimpleNamespace(embed=lambda recording, band: embed(size))
    broken = replace(engine, embedder=failing)
    assert verdict(broken, say("john", LOGINS[0])) == ("cannot_tell", "unexpected")


@pytest.mark.parametrize(
    "change",
    [{"engine": "neural"}, {"model_id": "older"}, {"templates": {Band.NARROW: np.float32([1])}}],
    ids=["engine", "model", "size"],
)
def test_a_voiceprint_of_another_model_is_never_scored(engine, change):
    with pytest.raises(BadVoiceprintError):
        checks.verify(engine, replace(voiceprint("john"), **change), SILENCE, text=None)


def test_the_same_takes_give_the_same_voiceprint(engine):
    assert checks.enrol(engine, [Take(t.samples) for t in takes("john")]) == voiceprint("john")


def test_enrolment_names_every_faulty_take(engine):
    spoken = takes("john")
    spoken[1] = Take(spoken[1].samples, LOGINS[0])
    spoken[3] = Take(SILENCE, ENROLMENT[3])
    assert refusal(engine, spoken) == (Reason.WRONG_WORDS, (1, 3))


def test_enrolment_needs_twelve_seconds_that_are_not_mostly_padding(engine):
    speech = np.concatenate([take.samples for take in takes("john")])
    assert refusal(engine, [Take(speech[: 12 * 16_000 - 1])]) == ("too_short", (0,))
    padded = np.concatenate([SILENCE, speech[: 4 * 16_000], SILENCE])
    assert refusal(engine, [Take(padded)]) == ("too_short", (0,))
    checks.enrol(engine, [Take(speech[: 12 * 16_000])])


def test_enrolment_names_the_take_in_another_voice(engine):
    spoken = takes("john")
    spoken[2] = takes("ljspeech")[2]
    assert refusal(engine, spoken) == ("takes_differ", (2,))


def test_two_people_cannot_share_an_enrolment(engine):
    shared = takes("john")[:2] + takes("ljspeech")[2:]
    assert refusal(engine, shared) == ("takes_differ", (0, 1, 2, 3))
    one_file = np.concatenate([take.samples for take in shared])
    assert refusal(engine, [Take(one_file)]) == ("takes_differ", (0,))
