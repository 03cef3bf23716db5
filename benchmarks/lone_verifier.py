"""A verifier alone, run by the real command on chosen cores. Linux only."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from django.utils import timezone

from bca.authority.issuance import roots_pem
from bca.protocol.application import open_application
from bca.services.manifests import issue_manifest
from benchmarks.places import DOWNLOADS, REPOSITORY

_SAYSO = (sys.executable, str(REPOSITORY / "manage.py"))


class LoneVerifier:
    """It is certified by this process's authority, which never visits it."""

    def __init__(self, folder: Path, weights: Path | None, words_model: Path | None) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port: int = listener.getsockname()[1]
        self._settings = {"SAYSO_HOME": str(folder / "home"), "PORT": str(self.port)}
        self._settings["SAYSO_MODELS"] = str(DOWNLOADS)
        self._settings["SAYSO_WORDS_MODEL"] = "" if words_model else "off"
        if weights:
            self._settings["SAYSO_SPEAKER_MODEL"] = str(weights.resolve())
        (roots := folder / "root.pem").write_text(roots_pem())
        self.engine = "neural" if weights else "builtin"
        names = ("--name", "Benchmark", "--provider", "Benchmark")
        self._run("setup", "--trust", str(roots), "--engine", self.engine, *names)
        service = open_application(self._run("apply").strip(), now=timezone.now()).service
        self.id = service.id
        issued = issue_manifest(service, self_certified=True, inspection=None, now=timezone.now())
        (manifest := folder / "manifest.jwt").write_text(issued.token)
        self._run("install", str(manifest))

    @contextmanager
    def serving(self, cores: Sequence[int]) -> Iterator[int]:
        """Serve with a worker for each core, and keep the caller on them too. Yield its pid."""
        everywhere = os.sched_getaffinity(0)
        os.sched_setaffinity(0, cores)
        settings = os.environ | self._settings | {"SAYSO_VERIFIER_WORKERS": str(len(cores))}
        try:
            with subprocess.Popen(  # noqa: S603
                [*_SAYSO, "serve"], env=settings, stdout=subprocess.PIPE, text=True
            ) as server:
                try:
                    if not any("Ctrl-C" in line for line in server.stdout or ()):
                        raise RuntimeError("The verifier did not start.")
                    yield server.pid
                finally:
                    server.terminate()
        finally:
            os.sched_setaffinity(0, everywhere)

    def _run(self, *arguments: str) -> str:
        command = [*_SAYSO, "verifier", *arguments]
        return subprocess.check_output(command, env=os.environ | self._settings, text=True)  # noqa: S603
