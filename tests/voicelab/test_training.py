import numpy as np
import pytest

from voicelab.corpus import read_corpus
from voicelab.errors import BadCorpusError, BadOutputError
from voicelab.storage import write_parameters
from voicelab.training.augmentation import change_speed
from voicelab.training.axes import speaker_axes
from voicelab.training.extractor import train_extractors
from voicelab.training.jobs import train_builtin, train_speech_detector
from voicelab.training.summaries import train_mixture


def test_a_mixture_finds_the_gaussians_that_made_its_frames():
    rng = np.random.default_rng(0)
    frames = np.vstack([rng.normal(-5, 1, (3_000, 1)), rng.normal(5, 2, (1_000, 1))])
    mixture = train_mixture(np.float32(frames + rng.normal(0, 0.1, (4_000, 3))), 2)
    order = mixture.means[:, 0].argsort()
    assert mixture.weights[order] == pytest.approx([0.75, 0.25], abs=0.02)
    assert mixture.means[order, 0] == pytest.approx([-5, 5], abs=0.3)
    assert mixture.variances[order, 0] == pytest.approx([1, 4], rel=0.2)


def test_the_axes_keep_what_parts_voices_and_drop_what_varies_within_one():
    rng = np.random.default_rng(0)
    voices = np.repeat(np.arange(40), 10)
    statistics = rng.normal(0, 0.1, (400, 100))
    statistics[:, 0] += rng.normal(0, 1, 40)[voices]
    statistics[:, 1] += rng.normal(0, 10, 400)  # Even the voices' means vary most in this one.
    axis = speaker_axes(np.float32(statistics), voices, 2)
    best = max(abs(np.corrcoef(statistics @ a, statistics[:, 0])[0, 1]) for a in axis.T)
    assert best > 0.95
    assert np.abs(axis[0]).max() > 10 * np.abs(axis[1]).max()


def test_speeding_up_raises_the_pitch_by_the_same_factor():
    tone = np.sin(2 * np.pi * 200 * np.arange(20_000) / 16_000).astype(np.float32)
    assert np.abs(np.fft.rfft(change_speed(tone, 1.25), 16_000)).argmax() == 250


def test_the_same_parameters_give_the_same_file_on_another_day(tmp_path, time_machine):
    for year in (2027, 2028):
        time_machine.move_to(f"{year}-01-01")
        write_parameters(tmp_path / f"{year}.npz", {"means": np.ones(3)})
    assert (tmp_path / "2027.npz").read_bytes() == (tmp_path / "2028.npz").read_bytes()


def test_an_unwritable_folder_is_refused_before_any_training(tmp_path):
    (file := tmp_path / "file").touch()
    with pytest.raises(BadOutputError, match="cannot be written"):
        train_builtin(tmp_path, file / "out")
    with pytest.raises(BadOutputError, match="cannot be written"):
        train_speech_detector(tmp_path, tmp_path, file / "out")


@pytest.mark.corpus
def test_training_on_too_few_speakers_is_refused(corpora):
    with pytest.raises(BadCorpusError, match="52 speakers"):
        train_extractors(read_corpus(corpora / "background")[:2])
