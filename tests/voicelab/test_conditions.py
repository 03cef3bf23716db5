import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.voicelab.hummers import NOTES_HZ, hum, make_corpus, pitch_hz, record
from voicelab.conditions import codecs, degrade, describe, notes_on, open_conditions, read_weights
from voicelab.corpus import Clip, Role
from voicelab.errors import BadConditionError, BadPluginError

CLIP = Clip(path=Path("ann/1.wav"), speaker="Ann", role=Role.TEST, text="")
TONE = hum(1_000, seconds=1)


def heard(name, samples=TONE, clip=CLIP, **folders):
    ((label, condition),) = open_conditions([name], **folders).items()
    return degrade(label, condition, clip, samples)


def share(samples, low_hz, high_hz):
    power = np.abs(np.fft.rfft(samples, 16_000)) ** 2
    return power[low_hz:high_hz].sum() / power.sum()


def decibels(signal, noise):
    return 10 * np.log10(np.mean(signal**2) / np.mean(noise**2))


@pytest.fixture
def corpus(tmp_path):
    return make_corpus(tmp_path / "hums", tests=1)


def test_every_condition_is_repeatable_in_another_process_and_keeps_the_pitch(corpus):
    original = TONE.copy()
    for name, condition in open_conditions(["all"], corpus=corpus).items():
        changed = degrade(name, condition, CLIP, TONE)
        again = degrade(name, pickle.loads(pickle.dumps(condition)), CLIP, TONE)
        assert np.array_equal(changed, again), name
        assert changed.dtype == np.float32, name
        assert pitch_hz(changed) == pytest.approx(1_000, abs=15), name
        assert np.abs(changed).max() <= 1, name
    assert np.array_equal(TONE, original)


@pytest.mark.parametrize("family", ["noise", "white", "band", "rumble", "babble"])
def test_noise_is_added_at_the_level_asked_for(corpus, family):
    for name, snr_db in ((family, 10), (f"{family}@25", 25), (f"{family}@-2.5", -2.5)):
        added = heard(name, TONE / 4, corpus=corpus) - TONE / 4
        assert decibels(TONE / 4, added) == pytest.approx(snr_db, abs=0.01)


def test_levels_of_one_noise_differ_only_in_level_and_clips_get_different_noise():
    quiet, loud = heard("white@30") - TONE, heard("white@10") - TONE
    assert loud == pytest.approx(10 * quiet, abs=1e-5)
    elsewhere = replace(CLIP, path=Path("/moved/ann/1.wav"))
    assert np.array_equal(heard("white", clip=elsewhere), heard("white"))
    assert not np.allclose(heard("white", clip=replace(CLIP, speaker="bob")), heard("white"))


def test_band_noise_and_the_telephone_keep_to_their_bands():
    assert share(heard("band") - TONE, 622, 1_352) > 0.85
    hiss = np.float32(np.random.default_rng(0).normal(0, 0.1, 16_000))
    assert share(heard("phone", hiss), 250, 3_700) > 0.98


def test_nobody_babbles_over_themselves(corpus):
    babble = heard("babble", corpus=corpus) - TONE
    shares = {speaker: share(babble, hz - 20, hz + 20) for speaker, hz in NOTES_HZ.items()}
    assert shares.pop("Ann") < 0.001
    assert sum(shares.values()) > 0.99


def test_real_sounds_are_found_beside_the_corpus_and_otherwise_simulated(corpus):
    notes = notes_on(open_conditions(["standard"], corpus=corpus))
    assert [note.split(",")[0] for note in notes] == [
        "The noises are simulated",
        "The rooms are simulated",
    ]
    # Mostly silence, as many recordings of a bark or a tick are.
    record(corpus.parent / "noise/whistle.wav", np.pad(hum(3_000), (0, 160_000)))
    record(corpus / "rooms/echo.wav", np.bincount([0, 800], [0.5, 0.25]).astype(np.float32))
    opened = open_conditions(["standard"], corpus=corpus)
    assert notes_on(opened) == []
    assert describe(opened)["noise"].endswith("10 dB SNR. Real noises: 1, from the folder noise.")
    assert share(heard("noise", corpus=corpus) - TONE, 2_950, 3_050) > 0.95
    wet = heard("room", np.float32(np.arange(2_000) == 100) / 2, corpus=corpus)
    assert np.flatnonzero(np.abs(wet) > 0.01).tolist() == [100, 900]
    assert wet[900] / wet[100] == pytest.approx(0.5)


def test_a_bad_or_empty_folder_of_noises_is_refused_when_opened(tmp_path):
    with pytest.raises(BadConditionError, match="no recordings"):
        open_conditions(["noise"], noises=tmp_path)
    (tmp_path / "rain.wav").write_text("drip")
    with pytest.raises(BadConditionError, match=r"rain\.wav: The file is damaged"):
        open_conditions(["noise"], noises=tmp_path)


@pytest.mark.parametrize("name", [family.name for family in codecs.FAMILIES])
def test_a_codec_changes_the_sound_but_keeps_all_of_it(name):
    vowel = sum(hum(200 * harmonic, seconds=1) for harmonic in range(2, 9)) / 20
    coded = heard(name, vowel)
    assert len(coded) == len(vowel)
    assert not np.allclose(coded, vowel, atol=1e-4)
    assert decibels(coded[-500:], vowel) == pytest.approx(0, abs=3)


def test_fast_speech_is_shorter_and_a_short_clip_keeps_the_speech():
    assert len(heard("fast@2")) == 8_000
    assert decibels(heard("fast@2")[-1_000:], TONE) == pytest.approx(0, abs=1)
    short = heard("short@1", np.pad(TONE, 40_000))
    assert len(short) == 16_000
    assert np.mean(short != 0) > 0.7


def test_names_are_read_as_people_type_them():
    opened = open_conditions([" Phone", "standard", "", "Room + white@5"])
    assert list(opened) == ["phone", "clean", "noise", "room", "room+white@5"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nosie", "Did you mean noise"),
        ("", "at least one"),
        ("phone@8", "takes no number"),
        ("noise@loud", "from -20 to 60"),
        ("noise@nan", "from -20 to 60"),
        ("fast@9", "from 0.5 to 2"),
        ("babble", "needs a corpus"),
        ("missing.py:hum", "cannot be loaded"),
        ("math:hum", "no function or class called hum"),
    ],
)
def test_a_wrong_name_is_refused_with_its_cause(name, cause):
    with pytest.raises((BadConditionError, BadPluginError), match=cause):
        open_conditions([name])


def test_a_plug_in_cannot_spoil_the_clip_or_return_nonsense(tmp_path):
    assert not heard("tests.voicelab.hummers:muted").any()
    assert TONE.any()
    (tmp_path / "mine.py").write_text("def lost(samples, rng): pass")
    with pytest.raises(BadConditionError, match="finite samples"):
        heard(f"{tmp_path}/mine.py:lost")


@pytest.mark.parametrize("written", ["room=1", "clean", "clean=-1", "clean=inf", "clean=0"])
def test_weights_must_be_shares_of_the_conditions_that_run(written):
    assert read_weights("Clean = 3, noise@5=.5", ["clean", "noise@5"]) == {
        "clean": 3,
        "noise@5": 0.5,
    }
    with pytest.raises(BadConditionError):
        read_weights(written, ["clean"])
