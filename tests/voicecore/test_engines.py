import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest

from voicecore.cards import ENGINE_NAMES, MODELS, model_card
from voicecore.engines import builtin, load_engine
from voicecore.engines.parameters import read_parameters
from voicecore.engines.selftest import probe_embeddings, run_self_test
from voicecore.errors import ModelUnavailableError, SelfTestError
from voicecore.speaker_model import fetch_speaker_model
from voicelab.storage import write_parameters


def test_an_engine_loads_once_per_process():
    assert load_engine("builtin") is load_engine("builtin", speaker_model=None)


@pytest.mark.parametrize("name", ENGINE_NAMES)
def test_each_card_keeps_the_promise_on_false_matches(name):
    card = model_card(name)
    assert card.false_match_rate == max(row.false_match_rate for row in card.measurements)
    assert card.false_match_rate <= 0.001


def test_an_unknown_engine_is_refused():
    with pytest.raises(ModelUnavailableError, match="neural, builtin"):
        load_engine("../builtin")


def test_missing_or_unreadable_neural_weights_are_refused(tmp_path):
    (tmp_path / "junk.onnx").write_bytes(b"<html>403</html>")
    for weights in (None, tmp_path / "absent.onnx", tmp_path / "junk.onnx"):
        with pytest.raises(ModelUnavailableError):
            load_engine("neural", speaker_model=weights)


def test_truncated_builtin_weights_are_refused(tmp_path):
    (tmp_path / "cut.npz").write_bytes((MODELS / builtin.PARAMETERS_FILE).read_bytes()[:-1_000])
    with pytest.raises(ModelUnavailableError):
        builtin.BuiltinEmbedder(tmp_path / "cut.npz")


@pytest.mark.parametrize("spoil", [np.zeros_like, np.flipud])
@pytest.mark.parametrize("array", ["wide.texture.axes", "narrow.sounds.summary.means"])
def test_wrong_builtin_weights_fail_the_self_test(tmp_path, array, spoil):
    parameters = read_parameters(MODELS / builtin.PARAMETERS_FILE)
    write_parameters(tmp_path / "wrong.npz", parameters | {array: spoil(parameters[array])})
    expected = read_parameters(MODELS / "builtin-backends.npz")["probe"]
    with pytest.raises(SelfTestError):
        run_self_test(builtin.BuiltinEmbedder(tmp_path / "wrong.npz"), expected)


@pytest.mark.corpus
def test_neural_weights_are_recognised_by_their_output_and_not_their_bytes(speaker_model, tmp_path):
    described = shutil.copyfile(speaker_model, tmp_path / "described.onnx")
    with described.open("ab") as file:
        file.write(b"\x32\x04note")  # The model's doc_string field.
    assert load_engine("neural", speaker_model=described).card.engine == "neural"


@pytest.mark.corpus
@pytest.mark.parametrize("last", ["Identity", "Relu"])
def test_an_export_passes_with_or_without_a_relu_at_its_end(speaker_model, tmp_path, last):
    model = onnx.load(speaker_model)
    end = model.graph.node[-1]
    if end.op_type == "Relu":
        end.op_type = "Identity"
    end.output[0] = "before"
    model.graph.node.append(onnx.helper.make_node(last, ["before"], ["embedding"]))
    onnx.save(model, tmp_path / "export.onnx")
    embedder = load_engine("neural", speaker_model=tmp_path / "export.onnx").embedder
    assert embedder.rectified == (last == "Relu")
    assert probe_embeddings(embedder).min() < 0


@pytest.mark.corpus
def test_neural_weights_with_a_hole_in_them_fail_the_self_test(speaker_model, tmp_path):
    content = np.fromfile(speaker_model, np.uint8)
    # Every fourth byte of a tensor is an exponent near zero. The longest such run is one tensor.
    exponents = content[::4] & 0x7F
    breaks = np.flatnonzero((exponents < 0x28) | (exponents > 0x41))
    longest = np.diff(breaks).argmax()
    content[4 * breaks[longest] + 101 : 4 * breaks[longest + 1] - 99] = 0
    content.tofile(tmp_path / "hole.onnx")
    with pytest.raises(SelfTestError):
        load_engine("neural", speaker_model=tmp_path / "hole.onnx")


def test_the_operators_own_model_file_is_used_and_must_exist(tmp_path, monkeypatch):
    monkeypatch.setenv("SAYSO_SPEAKER_MODEL", str(tmp_path / "own.onnx"))
    with pytest.raises(ModelUnavailableError, match="SAYSO_SPEAKER_MODEL"):
        fetch_speaker_model(tmp_path)
    (tmp_path / "own.onnx").touch()
    assert fetch_speaker_model(tmp_path / "models") == tmp_path / "own.onnx"


def test_what_a_web_process_imports_loads_no_speech_library():
    script = (
        "import sys, sayso.cli.voice, sayso.cli.lab, voicecore.wav, voicecore.speaker_model;"
        "voicecore.cards.model_card('neural');"
        "assert not {'numpy', 'av', 'onnxruntime', 'pocketsphinx'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
