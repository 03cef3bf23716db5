import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from benchmarks.places import DOWNLOADS, REPOSITORY
from tests.support.voices import say
from voicecore.errors import BadTextError, ModelUnavailableError
from voicelab.synthesis import VOICES, synthesise

TEXT = "Good morning to you."


@pytest.mark.parametrize("voice", VOICES)
def test_speech_has_headroom_and_a_faint_noise_floor_around_it(voice):
    samples = say(voice, TEXT)
    assert samples.dtype == np.float32
    assert 1 < len(samples) / 16_000 < 3
    assert 0.2 < np.abs(samples).max() < 0.7
    for margin in samples[:3_200], samples[-3_200:]:
        assert 1e-5 < margin.std() < 1e-3


def test_the_same_text_gives_the_same_samples_on_every_thread():
    expected = say("john", TEXT)
    with ThreadPoolExecutor(3) as pool:
        takes = [pool.submit(synthesise, TEXT, voice="john", folder=DOWNLOADS) for _ in range(3)]
    for take in takes:
        np.testing.assert_allclose(take.result(), expected, atol=1e-5)


def test_empty_text_is_refused():
    with pytest.raises(BadTextError):
        say("john", " ")


def test_an_unknown_voice_is_refused_with_the_choices(tmp_path):
    with pytest.raises(ModelUnavailableError, match="ljspeech"):
        synthesise(TEXT, voice="nobody", folder=tmp_path)


def test_without_piper_the_module_imports_and_says_what_to_install(tmp_path):
    script = (
        "import pathlib, sys; sys.modules['piper'] = None\n"
        "from voicelab.synthesis import synthesise\n"
        "synthesise('Hello', voice='john', folder=pathlib.Path(sys.argv[1]))"
    )
    run = subprocess.run(
        [sys.executable, "-c", script, tmp_path], capture_output=True, text=True, cwd=REPOSITORY
    )
    assert "ModelUnavailableError: Synthetic speech needs Piper" in run.stderr
