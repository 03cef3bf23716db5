import json
import sqlite3
from contextlib import closing

import httpx
import pytest
from cryptography.hazmat.primitives.serialization import Encoding
from django.utils import timezone

from bca.authority.issuance import roots_pem
from bca.inspection import inspect, observe, probes
from bca.protocol.errors import CategoryNotCertifiedError, ServiceUnreachableError
from bca.protocol.messages import Category, Verdict
from bca.protocol.signing import open_with_key
from bca.services.manifests import issue_manifest
from bca.services.transport import transport_for
from idp.voice.consumer import consumer
from sayso.address import ConfigurationError
from sayso.alone.applying import NotTakenError, post_application
from sayso.alone.roots import read_roots
from tests.support.instances import sayso
from tests.support.receivers import answer, receiving
from tests.support.verifiers import remote_verifier
from tests.verifier.conftest import Caller


def finding(service, category, clips):
    """Use a voice as the IdP and a browser would."""
    caller, transport = Caller(), transport_for(service)
    caller.verifier.service_id = service.id
    takes = [probes.speech(clip) for clip in clips]
    ticket = caller.ticket(category, prompts=tuple(take.prompt for take in takes))
    transport.submit(ticket, [take.wav for take in takes], now=timezone.now())
    token = transport.collect(caller.verdict_request(ticket), now=timezone.now())
    parties = {"issuer": service.id, "audience": caller.id, "now": timezone.now()}
    return open_with_key(token, Verdict, jwk=service.public_key, **parties).finding


def certify(service):
    token = issue_manifest(service, self_certified=False, now=timezone.now()).token
    transport_for(service).install_manifest(token, now=timezone.now())


def test_a_verifier_alone_from_its_set_up_to_an_altered_threshold(instance, tmp_path):
    with remote_verifier(tmp_path) as verifier:
        with closing(sqlite3.connect(verifier.home / "verifier.sqlite3")) as database:
            tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            apps = {name.partition("_")[0] for (name,) in tables}
        assert apps == {"verifier", "common", "django", "sqlite"}
        assert httpx.get(f"{verifier.url}/accounts/login/").status_code == 404
        assert httpx.get(f"{verifier.url}/healthz").json() == {"status": "ok", "certified": False}

        service = verifier.description()
        with pytest.raises(CategoryNotCertifiedError, match="no valid manifest"):
            finding(service, Category.ENROL, probes.ENROLMENT_CLIPS)
        report = inspect(service, now=timezone.now())
        assert report.passed
        certify(service)
        assert httpx.get(f"{verifier.url}/healthz").json()["certified"]
        assert finding(service, Category.ENROL, probes.ENROLMENT_CLIPS) == "accept"

        verifier.sayso("keys", "rotate", "data")
        verifier.sayso("verifier", "rotate-key")
        assert finding(service, Category.VERIFY, ["own"]) == "accept"
        assert observe(service, report, now=timezone.now()) == []
        certify(renewed := verifier.description())
        assert renewed.key_id != service.key_id
        assert finding(renewed, Category.VERIFY, ["own"]) == "accept"

        verifier.stop()
        with pytest.raises(ServiceUnreachableError):
            observe(renewed, report, now=timezone.now())
        # Only set-up installs a words model. Here an attempt would be refused, and stop the start.
        verifier.settings = {"SAYSO_WORDS_MODEL": tmp_path / "absent.safetensors"}
        verifier.restart(threshold=-0.9)
        verifier.settings = {}
        assert "has changed since it was certified" in verifier.greeting
        assert [check.name for check in observe(renewed, report, now=timezone.now())] == ["digest"]
        with pytest.raises(CategoryNotCertifiedError, match="has changed"):
            finding(renewed, Category.VERIFY, ["other"])

        assert renewed.key_id in verifier.sayso("setup").stdout
        assert "needs a whole instance" in verifier.sayso("approve", "a@b.c", check=False).stderr


def test_an_instances_home_never_becomes_a_verifiers(instance, tmp_path):
    (tmp_path / "sayso.sqlite3").touch()
    (tmp_path / "root.pem").write_text(roots_pem())
    options = ["--trust", tmp_path / "root.pem", "--name", "Acme", "--provider", "Acme"]
    refused = sayso(tmp_path, "verifier", "setup", *options)
    assert (refused.returncode, "a folder of its own" in refused.stderr) == (2, True)
    assert not (tmp_path / "verifier.sqlite3").exists()


def test_roots_are_read_as_windows_saves_them_and_must_be_roots(instance, tmp_path):
    file = tmp_path / "root.pem"
    file.write_text(roots_pem() + "\n\n", encoding="utf-8-sig", newline="\r\n")
    assert read_roots([file, file]) == roots_pem()
    for content in (b"<html>", consumer()[1].chain[0].public_bytes(Encoding.PEM)):
        file.write_bytes(content)
        with pytest.raises(ConfigurationError, match="does not hold root certificates"):
            read_roots([file])


def test_an_application_is_posted_and_the_authoritys_answer_is_passed_on():
    with receiving(answer(202, json.dumps({"url": "https://a.example/1"}).encode())) as server:
        assert post_application("a.b.c", f"{server.url}/") == "https://a.example/1"
        assert [(each.path, each.body) for each in server.received] == [
            ("/bca/applications", b"a.b.c")
        ]
        for reply, words in [
            (answer(400, b'{"message": "Expired."}'), "refused the application: Expired."),
            (answer(200, b"<html>"), "did not answer as an authority"),
        ]:
            server.reply = reply
            with pytest.raises(NotTakenError, match=words):
                post_application("a.b.c", server.url)
