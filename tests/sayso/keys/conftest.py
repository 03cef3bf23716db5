from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from bca.pki import keyfiles
from sayso.cli import main
from sayso.rotation.secret import follow_instance_file

PASSPHRASE = "correct horse battery staple"


@pytest.fixture
def keys(instance, settings):
    """Runs `sayso keys`. The home folder is shared between tests, so its key files are put back."""

    def key_files():
        return [settings.HOME_FOLDER / "instance.json", *settings.HOME_FOLDER.glob("dispute*.key")]

    def run(*arguments, refused=False, answers=None):
        arguments = ["keys", *map(str, arguments)]
        result = CliRunner().invoke(main, arguments, input=answers, catch_exceptions=False)
        assert result.exit_code == (2 if refused else 0), result.output
        return result.output

    saved = {path: path.read_bytes() for path in key_files()}
    yield run
    for path in key_files():
        path.unlink()
    for path, content in saved.items():
        path.touch(0o600)
        path.write_bytes(content)
    follow_instance_file()


@dataclass
class Safe:
    """Where the operator keeps the root key and its passphrase."""

    file: Path
    passphrase: Path

    @property
    def options(self):
        return ["--root-key", self.file, "--passphrase-file", self.passphrase]


@pytest.fixture
def safe(tmp_path):
    (tmp_path / "passphrase").write_text(f"{PASSPHRASE}\n")
    return Safe(tmp_path / "root.key", tmp_path / "passphrase")


@pytest.fixture
def offline(keys, safe, monkeypatch):
    monkeypatch.setattr(keyfiles, "_ITERATIONS", 1000)
    keys("offline", safe.file, "--passphrase-file", safe.passphrase)
    return safe
