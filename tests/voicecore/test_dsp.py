import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecore.dsp.activity import analyse, split
from voicecore.dsp.channels import add_noise, coloured_noise, telephone_band
from voicecore.dsp.spectra import band_levels_db, log_mel, power_spectra


def tone(hz, seconds=1.0):
    return np.sin(2 * np.pi * hz * np.arange(seconds * 16_000) / 16_000).astype(np.float32)


def hiss(seconds):
    return coloured_noise(seconds * 16_000, np.random.default_rng(0), slope=0)


def kaldi_filter_banks(frame):
    """One frame, step by step as Kaldi's feature-window.cc and mel-computations.cc do it."""
    frame = frame.astype(np.float64) - frame.mean()
    frame = frame - 0.97 * np.concatenate([frame[:1], frame[:-1]])
    frame *= (0.5 - 0.5 * np.cos(2 * np.pi * np.arange(400) / 399)) ** 0.85
    power = np.abs(np.fft.rfft(frame, 512)[:256]) ** 2
    mels = 1127 * np.log(1 + np.arange(256) * 31.25 / 700)
    edges = np.linspace(1127 * np.log(1 + 20 / 700), 1127 * np.log(1 + 8_000 / 700), 82)
    return [np.log(power @ np.interp(mels, edges[n : n + 3], [0, 1, 0])) for n in range(80)]


def test_filter_banks_follow_kaldis_definition():
    samples = 0.1 * hiss(1) + 0.2
    banks = log_mel(power_spectra(samples), 80)
    assert banks.shape == (98, 80)
    assert banks[7] == pytest.approx(kaldi_filter_banks(samples[1_120:1_520]), abs=1e-3)


@given(st.integers(400, 3_500))
def test_a_full_scale_tone_reads_minus_three_decibels_at_any_pitch(hz):
    assert band_levels_db(power_spectra(tone(hz)), 120, 4_000) == pytest.approx(-3.01, abs=0.2)


@given(st.floats(0.01, 1))
def test_activity_is_found_where_the_sound_is_at_any_gain(gain):
    samples = 0.003 * hiss(3)
    samples[16_000:32_000] += 0.3 * tone(500)
    active = analyse(gain * samples).active
    assert active[100:198].all()
    assert not active[:97].any()
    assert not active[200:].any()


def test_splitting_shares_out_the_activity_and_loses_no_sample():
    burst = np.concatenate([0.3 * tone(500), np.zeros(8_000, np.float32)])
    samples = np.resize(burst, 9 * 16_000) + 0.001 * hiss(9)
    pieces = split(analyse(samples), active_seconds=2)
    assert [piece.active_seconds for piece in pieces] == pytest.approx([2, 2, 2], abs=0.1)
    assert np.array_equal(np.concatenate([piece.samples for piece in pieces]), samples)


@pytest.mark.parametrize(("hz", "gain"), [(100, 0), (1_000, 1), (3_000, 1), (5_000, 0)])
def test_the_telephone_band_keeps_only_the_middle(hz, gain):
    assert np.abs(telephone_band(tone(hz))[2_000:-2_000]).max() == pytest.approx(gain, abs=0.01)


def test_noise_is_added_at_the_asked_ratio():
    added = add_noise(tone(500, 3), hiss(1), snr_db=10) - tone(500, 3)
    assert np.mean(added**2) == pytest.approx(0.05, rel=0.001)
