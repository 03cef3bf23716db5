"""Training the phone network, on one synthetic sentence."""

import numpy as np
from click.testing import CliRunner

from sayso.cli.words import train
from tests.support.voices import say
from tests.voicecore.speech import LOGINS
from voicecore.audio import encode_wav
from voicecore.engines.parameters import read_parameters
from voicecore.words.network import PhoneNetwork
from voicelab.corpus import read_corpus
from voicelab.phone_network.examples import examples_of


def test_training_learns_its_speakers_alike_each_time_and_never_opens_the_held_out(tmp_path):
    (tmp_path / "a.wav").write_bytes(encode_wav(say("john", LOGINS[0])))
    (tmp_path / "b.wav").write_text("not audio")
    rows = [f"{name}.wav\t{name}\ttest\t{LOGINS[0]}\n" for name in "ab"]
    (tmp_path / "clips.tsv").write_text("".join(["path\tspeaker\trole\ttext\n", *rows]))
    first, second = tmp_path / "first.npz", tmp_path / "second.npz"
    for out in (first, second):
        arguments = [str(tmp_path), "--steps", "40", "--out", str(out)]
        assert "1 of 1 clips" in CliRunner().invoke(train, arguments).output
    assert first.read_bytes() == second.read_bytes()

    example = examples_of(read_corpus(tmp_path)[0])[0]
    fits = PhoneNetwork(read_parameters(first)).fits(example.bands.astype(np.float32))
    spoken = np.flatnonzero(example.labels > 0)
    assert fits[example.labels[spoken], spoken].mean() > 1  # Chance is 0 or less.
