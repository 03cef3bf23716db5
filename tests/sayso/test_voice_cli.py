import json

import numpy as np
import pytest
from click.testing import CliRunner

from sayso.cli import main
from tests.support.receivers import answer, receiving
from tests.support.voices import say
from tests.voicecore.speech import ENROLMENT, LOGINS, voiceprint
from voicecore.audio import encode_wav
from voicecore.voiceprints import Voiceprint

TAKES = [f"take{number}.wav" for number in range(len(ENROLMENT))]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SAYSO_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("SAYSO_SPEAKER_MODEL", raising=False)
    (tmp_path / "silence.wav").write_bytes(encode_wav(np.zeros(64_000, np.float32)))
    (tmp_path / "letter.wav").write_text("Dear reader,")
    return tmp_path


@pytest.fixture
def speech(folder):
    for name, text in zip(TAKES, ENROLMENT, strict=True):
        (folder / name).write_bytes(encode_wav(say("john", text)))
    for name in ("john", "ljspeech"):
        (folder / f"{name}.wav").write_bytes(encode_wav(say(name, LOGINS[0]), rate_hz=44_100))
    (folder / "john.print").write_bytes(voiceprint("john").to_bytes())


@pytest.fixture
def refusing_hub(speech, monkeypatch):
    with receiving(answer(403)) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield


def run(*arguments):
    return CliRunner().invoke(main, ["voice", *map(str, arguments)], catch_exceptions=False)


def reports(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_enrol_falls_back_to_builtin_and_writes_a_private_file(refusing_hub, folder):
    (folder / "new.print").touch(mode=0o644)
    result = run("enrol", *TAKES, "-o", "new.print")
    assert result.exit_code == 0
    assert "403" in result.stderr
    assert "builtin" in result.stderr
    assert (folder / "new.print").stat().st_mode & 0o777 == 0o600
    assert Voiceprint.from_bytes((folder / "new.print").read_bytes()).engine == "builtin"
    assert run("verify", "new.print", "john.wav").exit_code == 0


def test_an_engine_that_was_asked_for_is_never_swapped(refusing_hub, folder, monkeypatch):
    assert run("enrol", *TAKES, "-o", "new.print", "--engine", "neural").exit_code == 2
    monkeypatch.setenv("SAYSO_SPEAKER_MODEL", "mistyped.onnx")
    assert run("enrol", *TAKES, "-o", "new.print").exit_code == 2
    assert not (folder / "new.print").exists()


@pytest.mark.parametrize("faulty", ["silence.wav", "letter.wav", "absent.wav", "ljspeech.wav"])
def test_a_refused_enrolment_names_the_file_and_writes_nothing(speech, folder, faulty):
    result = run("enrol", *TAKES, faulty, "-o", "new.print", "--engine", "builtin")
    assert result.exit_code == 2
    assert result.stderr.startswith(f"Error: {faulty}: ")
    assert not (folder / "new.print").exists()


def test_enrol_does_not_write_over_a_recording(folder):
    result = run("enrol", "silence.wav", "-o", folder / "silence.wav", "--engine", "builtin")
    assert (result.exit_code, "one of the recordings" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "exit_code"),
    [
        (["john.wav", "--text", LOGINS[0]], 0),
        (["john.wav", "--text", LOGINS[1]], 1),
        (["ljspeech.wav", "john.wav"], 1),
        (["silence.wav", "ljspeech.wav"], 2),
        (["john.wav", "--text", "?!"], 2),
    ],
)
def test_verify_exits_with_the_highest_code(speech, arguments, exit_code):
    assert run("verify", "john.print", *arguments).exit_code == exit_code


def test_many_files_get_a_line_each_in_order_despite_bad_ones(speech):
    files = ["john.wav", "letter.wav", "./ljspeech.wav", "absent.wav"] * 2
    result = run("verify", "john.print", *files, "--json")
    assert result.exit_code == 2
    assert [report["path"] for report in reports(result)] == files
    reasons = [None, "bad_audio", "other_speaker", "bad_audio"] * 2
    assert [report["reason"] for report in reports(result)] == reasons


@pytest.mark.parametrize("name", ["letter.wav", "silence.wav", "absent.print"])
def test_a_bad_voiceprint_is_bad_input(name):
    result = run("verify", name, "silence.wav")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("Error: ")


def test_inspect_reports_the_documented_keys(speech):
    result = run("inspect", "john.wav", "silence.wav", "--text", LOGINS[0], "--json")
    spoken, silent = ([r[k] for k in ("path", "usable", "spoof", "words")] for r in reports(result))
    assert spoken == ["john.wav", True, "low", True]
    assert silent == ["silence.wav", False, "high", False]
    assert (reports(result)[1]["seconds"], result.exit_code) == (4, 0)


def test_inspect_gives_advice_in_plain_words():
    result = run("inspect", "letter.wav", "silence.wav")
    bad, silent = result.stdout.splitlines()
    assert bad.startswith("letter.wav: bad input.")
    assert "not muted" in silent
    assert result.exit_code == 2


@pytest.mark.corpus
def test_audio_as_programs_really_write_it_decodes(corpora):
    files = sorted((corpora / "formats").iterdir())
    found = reports(run("inspect", *files, "--json"))
    refused = [file.name for file, report in zip(files, found, strict=True) if report["error"]]
    assert refused == ["missing_wav_header.wav"]
