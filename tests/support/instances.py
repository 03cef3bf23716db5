"""Real instances, run by the real command in processes of their own."""

import email
import email.policy
import os
import queue
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.places import REPOSITORY

SAYSO = [sys.executable, str(REPOSITORY / "manage.py")]
_OWN_SETTINGS = re.compile("SAYSO_|DJANGO_|PORT$|DATABASE_URL|EMAIL_URL")


def environment(home, **more):
    inherited = {name: value for name, value in os.environ.items() if not _OWN_SETTINGS.match(name)}
    own = {"SAYSO_HOME": home, "SAYSO_WORDS_MODEL": "off", **more}
    return inherited | {name: str(value) for name, value in own.items()}


def sayso(home, *arguments, **more):
    command = [*SAYSO, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(home, **more), capture_output=True, text=True, timeout=300
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@dataclass
class Server:
    home: Path
    port: int
    pid: int
    greeting: str

    @property
    def url(self):
        return f"http://localhost:{self.port}"

    def link(self, label):
        return re.search(rf"{label}.* (http\S+)", self.greeting)[1]

    def mail_to(self, address, subject):
        """Wait for the newest mail to an address whose subject holds these words."""
        for _ in range(100):
            for path in sorted((self.home / "mail").glob("*.eml"), reverse=True):
                mail = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
                if mail["To"] == address and subject in mail["Subject"]:
                    return mail
            time.sleep(0.1)
        raise AssertionError(f"no mail to {address} about {subject}")

    def code_mailed_to(self, address):
        return self.mail_to(address, "is your Sayso code")["Subject"].split()[0]


@contextmanager
def serving(home, *command, **more):
    port, lines = free_port(), queue.Queue()
    process = subprocess.Popen(
        [*SAYSO, *(command or ["serve"]), "--port", str(port)],
        env=environment(home, **more),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )

    def read():
        for line in process.stdout:
            lines.put(line)
        lines.put(None)

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    try:
        greeting = ""
        while "Ctrl-C" not in greeting:
            line = lines.get(timeout=240)
            assert line is not None, greeting
            greeting += line
        yield Server(home, port, process.pid, greeting)
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)  # As Ctrl-C does.
        process.wait(timeout=20)
        reader.join(timeout=20)
        later = "".join(filter(None, lines.queue))
        print(later)
    assert not reader.is_alive(), "a process outlived the server"
    assert "Traceback" not in later
    assert "leaked" not in later, "the web process had to be killed"
