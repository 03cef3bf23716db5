"""npm's `jose`, a JWE implementation that shares no code with ours. Installed on first use."""

import hashlib
import json
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest

from benchmarks.places import REPOSITORY

_SOURCES = [Path(__file__).with_name(name) for name in ("package.json", "decrypt.js")]


class JoseRefusedError(Exception):
    pass


def decrypt(jwe: dict, private_jwk: dict) -> bytes:
    """Open a JWE in General JSON form, or skip the test where `jose` cannot be had."""
    folder = _install()
    if isinstance(folder, str):
        pytest.skip(folder)
    question = json.dumps({"jwe": jwe, "jwk": private_jwk}).encode()
    done = subprocess.run(
        ["node", folder / "decrypt.js"], input=question, capture_output=True, timeout=60
    )
    if done.returncode:
        raise JoseRefusedError(done.stderr.decode())
    return done.stdout


@cache
def _install() -> Path | str:
    """Return the folder that it is in, or why there is none."""
    if not (shutil.which("node") and shutil.which("npm")):
        return "Node.js and npm are not installed"
    version = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]
    folder = REPOSITORY / ".cache" / f"jose-{version}"
    if folder.exists():
        return folder
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch) / "jose"
        draft.mkdir()
        for path in _SOURCES:
            shutil.copy(path, draft)
        quietly = ["--no-package-lock", "--no-audit", "--no-fund", "--no-update-notifier"]
        command = ["npm", "install", "--ignore-scripts", *quietly]
        try:
            subprocess.run(command, cwd=draft, check=True, capture_output=True, timeout=60)
        except subprocess.SubprocessError as error:
            return f"npm could not install jose: {error}"
        if not folder.exists():  # Another test run may have finished first.
            draft.rename(folder)
    return folder
