"""Verifiers that run alone, by the real command, in processes of their own."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

from django.utils import timezone

from bca.authority.issuance import roots_pem
from bca.protocol.application import open_application
from benchmarks import places
from tests.support.instances import environment, free_port

_MAIN = "from sayso.cli import main; main(prog_name='sayso')"


class RemoteVerifier:
    """Runs its own copy of the code that its digest covers, so that a test can alter it."""

    def __init__(self, folder, *, engine="builtin", port=None, name=None, roots=None):
        self.home, self.code = folder / "home", folder / "code"
        self.engine, self.port, self.name = engine, port or free_port(), name or f"Acme {engine}"
        self.url = f"http://localhost:{self.port}"
        self.settings = {}
        self.output, self._process = folder / "output.txt", None
        for package in ("verifier", "voicecore"):
            shutil.copytree(places.REPOSITORY / package, self.code / package)
        (folder / "root.pem").write_text(roots or roots_pem())
        names = ["--name", self.name, "--provider", "Acme Voice Ltd", "--port", self.port]
        self.sayso("verifier", "setup", "--trust", folder / "root.pem", "--engine", engine, *names)

    def sayso(self, *arguments, check=True):
        done = subprocess.run(**self._command(*arguments), capture_output=True, timeout=240)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def application(self):
        """A fresh application, as its token."""
        return self.sayso("verifier", "apply").stdout.strip()

    def description(self):
        return open_application(self.application(), now=timezone.now()).service

    def start(self):
        with self.output.open("a") as errors:
            self._process = subprocess.Popen(
                **self._command("serve"),
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,
            )
        self.greeting = ""
        while "Ctrl-C" not in self.greeting:
            line = self._process.stdout.readline()
            assert line, self.greeting + self.output.read_text()
            self.greeting += line

    def stop(self):
        if self._process:
            process, self._process = self._process, None
            process.terminate()
            process.communicate(timeout=30)

    def restart(self, *, threshold=None):
        """`threshold` replaces the engine's, as a log-likelihood ratio."""
        self.stop()
        if threshold is not None:
            file = self.code / "voicecore" / "models" / f"{self.engine}.json"
            card = json.loads(file.read_text())
            card["threshold"] = threshold
            file.write_text(json.dumps(card))
        self.start()

    def _command(self, *arguments):
        more = {"SAYSO_VERIFIER_WORKERS": 1, "PYTHONPATH": places.REPOSITORY, **self.settings}
        if self.engine == "neural":
            more["SAYSO_SPEAKER_MODEL"] = places.SPEAKER_MODEL.resolve()
        return {
            "args": [sys.executable, "-c", _MAIN, *map(str, arguments)],
            "cwd": self.code,  # Which puts the copies first on the path.
            "env": environment(self.home, **more),
            "text": True,
        }


@contextmanager
def remote_verifier(folder, **options):
    """Set one up in an empty folder and serve it. It trusts this process's BCA, or `roots`."""
    verifier = RemoteVerifier(folder, **options)
    try:
        verifier.start()
        yield verifier
    finally:
        verifier.stop()
    assert "Traceback" not in (errors := verifier.output.read_text()), errors
