import json
import shutil
import socket
import stat

import httpx
import pytest
from django.core.management import call_command

from tests.support.instances import sayso, serving
from tests.support.receivers import answer, receiving

PUBLIC = {"SAYSO_URL": "https://id.example.com", "EMAIL_URL": "smtp://127.0.0.1:1"}


@pytest.fixture(scope="module")
def refusing_hub():
    with receiving(answer(403)) as hub:
        yield {"HF_ENDPOINT": hub.url}


@pytest.fixture(scope="module")
def first_setup(tmp_path_factory, refusing_hub):
    home = tmp_path_factory.mktemp("first") / "home"
    return home, sayso(home, "setup", **refusing_hub)


@pytest.fixture
def home(first_setup, tmp_path):
    return shutil.copytree(first_setup[0], tmp_path / "home")


def test_localhost_takes_builtin_when_the_hub_refuses_and_says_so(first_setup):
    home, result = first_setup
    assert result.returncode == 0, result.stderr
    assert "403" in result.stdout
    assert "takes the builtin engine" in result.stdout
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    assert stat.S_IMODE((home / "instance.json").stat().st_mode) == 0o600


def test_a_public_instance_stops_and_asks_instead(tmp_path, refusing_hub):
    result = sayso(tmp_path, "setup", **PUBLIC, **refusing_hub)
    assert result.returncode == 2
    assert "--engine builtin" in result.stderr


def test_wrong_weights_are_refused_and_the_engine_stays(home, tmp_path):
    (weights := tmp_path / "wrong.onnx").write_bytes(b"not a model")
    refused = sayso(home, "setup", "--engine", "neural", SAYSO_SPEAKER_MODEL=weights)
    assert (refused.returncode, "Traceback" in refused.stderr) == (2, False)
    assert "Voice engine: builtin" in sayso(home, "setup").stdout


@pytest.mark.corpus
def test_the_engine_changes_only_when_told_and_then_needs_its_weights(
    home, speaker_model, refusing_hub
):
    weights = {"SAYSO_SPEAKER_MODEL": speaker_model}
    assert "Voice engine: builtin" in sayso(home, "setup", **weights).stdout
    assert "asked to enrol again" in sayso(home, "setup", "--engine", "neural", **weights).stdout
    assert sayso(home, "setup", **refusing_hub).returncode == 2


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"SAYSO_URL": "http://id.example.com"}, "must use HTTPS"),
        ({"SAYSO_URL": "https://id.example.com/sayso"}, "no path"),
        (PUBLIC, "--change-host"),
        ({"PORT": "eighty"}, "PORT must be a number"),
    ],
)
def test_an_unsafe_setting_is_refused_by_name(home, settings, cause):
    result = sayso(home, "serve", **settings)
    assert (result.returncode, cause in result.stderr) == (2, True)


def test_a_demo_instance_never_goes_public_nor_a_real_one_demo(home):
    file = home / "instance.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"demo": True}))
    assert "localhost only" in sayso(home, "setup", "--change-host", **PUBLIC).stderr
    assert "cannot become a demo" in sayso(home, "setup").stderr


def test_lost_keys_are_never_replaced_in_silence(home):
    (home / "instance.json").unlink()
    assert "Restore it" in sayso(home, "setup").stderr
    assert not (home / "instance.json").exists()


def test_a_local_server_prints_working_links_and_its_web_code_loads_no_speech_library(home):
    with serving(home) as server, httpx.Client(base_url=server.url) as http:
        assert http.get("/healthz").json() == {"status": "ok"}
        for label in ("Try voice sign-in", "First administrator", "Mail that Sayso sends"):
            assert http.get(server.link(label)).status_code == 200
        assert "default-src 'none'" in http.get("/").headers["Content-Security-Policy"]
        for path in ("/mailbox/guess", "/demo/sample-voice?who=sample&text=hello", "/demo/as/x"):
            assert http.get(path).status_code == 404
        assert "Set PORT to another" in sayso(home, "serve", "--port", server.port).stderr
    script = "import sys, sayso.urls; print({'numpy', 'av', 'pocketsphinx'} & set(sys.modules))"
    assert sayso(home, "shell", "-v0", "-c", script).stdout == "set()\n"


def test_ctrl_c_stops_every_process_though_a_browser_holds_a_silent_connection(home):
    with socket.socket() as spare:
        with serving(home) as server:
            spare.connect(("127.0.0.1", server.port))
            httpx.get(f"{server.url}/healthz").raise_for_status()
        assert spare.recv(1) == b""


def test_the_operator_is_told_when_there_is_no_such_account(home):
    for command in ("approve", "refuse"):
        result = sayso(home, command, "nobody@example.com")
        assert (result.returncode, "No account has" in result.stderr) == (2, True)


def test_a_public_server_has_its_own_issuer_secure_cookies_and_no_demo(home):
    assert (
        "Set EMAIL_URL"
        in sayso(home, "setup", "--change-host", SAYSO_URL=PUBLIC["SAYSO_URL"]).stderr
    )
    behind_a_proxy = {"Host": "id.example.com", "X-Forwarded-For": "192.0.2.1"}
    with (
        serving(home, **PUBLIC) as server,
        httpx.Client(base_url=server.url, headers=behind_a_proxy) as http,
    ):
        assert http.get("/.well-known/openid-configuration").json()["issuer"] == PUBLIC["SAYSO_URL"]
        page = http.get("/accounts/login/")
        assert "Secure" in page.headers["Set-Cookie"]
        assert "Strict-Transport-Security" in page.headers
        assert http.get("/demo/").status_code == 404
        assert http.get("/healthz", headers={"Host": "127.0.0.1"}).status_code == 200
        assert "mailbox" not in server.greeting


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")
