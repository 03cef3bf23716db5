import hashlib
import socket
import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from voicecore import downloads
from voicecore.downloads import HubFile, fetch
from voicecore.errors import ModelUnavailableError

WEIGHTS = bytes(range(256)) * 1_000
FILE = HubFile(
    "maker/model", "v1", "onnx/model.onnx", hashlib.sha256(WEIGHTS).hexdigest(), len(WEIGHTS)
)


class StandInHub(BaseHTTPRequestHandler):
    """Redirects to its storage, as the real hub does. The revision picks a misbehaviour."""

    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path == "/maker/model/resolve/v1/onnx/model.onnx":
            self.start(302, Location="/storage")
        elif "/refused/" in self.path:
            self.start(403)
        elif "/silent/" in self.path:
            self.server.closing.wait()
        else:
            self.start(200, **{"Content-Length": str(len(WEIGHTS))})
            if "/dripping/" in self.path:
                while not self.server.closing.wait(0.05):
                    self.wfile.write(b"x")
            else:
                self.wfile.write(WEIGHTS[:1_000] if "/cut/" in self.path else WEIGHTS)

    def start(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandInHub) as server:
        server.requests, server.closing = [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.closing.set()
        server.shutdown()


def test_a_file_is_downloaded_through_a_redirect_and_only_once(hub, tmp_path):
    path = fetch(FILE, tmp_path / "models")
    assert path.read_bytes() == WEIGHTS
    assert fetch(FILE, tmp_path / "models") == path
    assert hub.requests == ["/maker/model/resolve/v1/onnx/model.onnx", "/storage"]
    assert list((tmp_path / "models").iterdir()) == [path]


def test_a_damaged_copy_is_replaced(hub, tmp_path):
    fetch(FILE, tmp_path).write_bytes(WEIGHTS[::-1])
    assert fetch(FILE, tmp_path).read_bytes() == WEIGHTS


def test_a_path_with_parent_steps_stays_inside_the_folder(hub, tmp_path):
    assert fetch(replace(FILE, path="../../model.onnx"), tmp_path).parent == tmp_path


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"revision": "refused"}, "HTTP 403"),
        ({"revision": "cut"}, "complete message"),
        ({"sha256": "0" * 64}, "SHA-256"),
        ({"size": len(WEIGHTS) + 1}, "size"),
        ({"size": 10}, "larger"),
    ],
)
def test_a_failed_download_names_its_cause_and_leaves_nothing(hub, tmp_path, change, cause):
    with pytest.raises(ModelUnavailableError, match=cause):
        fetch(replace(FILE, **change), tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("revision", ["silent", "dripping"])
def test_a_stalled_hub_is_given_up_on(hub, tmp_path, monkeypatch, revision):
    monkeypatch.setattr(downloads, "STALL_SECONDS", downloads.STALL_SECONDS / 20)
    started = time.monotonic()
    with pytest.raises(ModelUnavailableError, match="stalled"):
        fetch(replace(FILE, revision=revision), tmp_path)
    assert time.monotonic() - started < 2
    assert not list(tmp_path.iterdir())


def test_a_hub_that_would_take_too_long_is_given_up_on(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "TRIAL_SECONDS", 0)
    assert fetch(FILE, tmp_path / "quick enough").read_bytes() == WEIGHTS
    with pytest.raises(ModelUnavailableError, match="too long"):
        fetch(replace(FILE, size=10**15), tmp_path / "too slow")
    assert not list((tmp_path / "too slow").iterdir())


def test_an_unreachable_hub_is_reported(tmp_path, monkeypatch):
    with socket.socket() as bound_but_not_listening:
        bound_but_not_listening.bind(("127.0.0.1", 0))
        port = bound_but_not_listening.getsockname()[1]
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        with pytest.raises(ModelUnavailableError, match="refused"):
            fetch(FILE, tmp_path)
