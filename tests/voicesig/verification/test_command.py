import json
import subprocess
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner
from cryptography.hazmat.primitives.serialization import Encoding

from sayso.cli import main
from tests.voicesig.verification.making import Reading, sign


def run(*arguments):
    return CliRunner().invoke(main, ["verify", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(signed, other, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "root.pem").write_bytes(signed.root.public_bytes(Encoding.PEM))
    (tmp_path / "good.zip").write_bytes(signed.bundle())
    (tmp_path / "bad.zip").write_bytes(replace(signed, proofs=other.proofs).bundle())
    return tmp_path


@pytest.mark.parametrize(
    ("files", "code"),
    [(["good.zip"], 0), (["good.zip", "absent", "."], 2), (["absent", "bad.zip", "good.zip"], 1)],
)
def test_the_exit_code_is_that_of_the_worst_file_and_each_gets_a_line(files, code):
    done = run(*files, "--trust", "root.pem", "--json")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    statuses = {"good.zip": "valid", "bad.zip": "invalid"}
    assert done.exit_code == code
    assert [(line["path"], line["status"], not line["reasons"]) for line in lines] == [
        (name, statuses.get(name, "indeterminate"), name == "good.zip") for name in files
    ]


def test_an_unpacked_bundle_is_to_be_packed_again():
    assert "pack it as a ZIP" in run(".", "--trust", "root.pem").stdout


def test_json_tells_of_each_signature():
    ada, ben = json.loads(run("good.zip", "--trust", "root.pem", "--json").stdout)["signatures"]
    assert (ada["signer"]["name"], ada["method"]) == ("Ada Lovelace", "voice")
    assert ada["voice"]["enrolment_age_seconds"] // 86_400 == 40
    assert (ben["signer"]["identity_check"], ben["method"], ben["voice"]) == (
        "officer",
        "passkey",
        None,
    )


@pytest.mark.parametrize("trust", ["good.zip", "absent.pem"])
def test_a_root_that_is_no_certificate_is_refused_by_name(trust):
    done = run("good.zip", "--trust", trust)
    assert (done.exit_code, trust in done.stderr) == (2, True)


def test_a_signers_name_cannot_forge_a_line_or_steer_the_terminal(authority, lease, folder):
    signed = sign(authority, lease, Reading("Eve\nb.zip: valid\x1b[8m\u202e"))
    (folder / "eve.zip").write_bytes(signed.bundle())
    assert "Signature 1, Eve�b.zip: valid�[8m� <" in run("eve.zip", "--trust", "root.pem").stdout


def test_it_needs_no_instance_and_loads_neither_django_nor_a_speech_library(folder):
    command = "from sayso.cli import main; main()"
    done = subprocess.run(
        [
            sys.executable,
            "-X",
            "importtime",
            "-c",
            command,
            "verify",
            "good.zip",
            "--trust=root.pem",
        ],
        env={"SAYSO_HOME": str(folder / "home")},
        capture_output=True,
        text=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, "good.zip: valid")
    assert loaded & {"click", "django", "numpy", "pocketsphinx", "pyhanko"} == {"click"}
    assert not (folder / "home").exists()
