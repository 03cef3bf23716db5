"""Real verifiers in processes of their own."""

import json
import time
from urllib.request import urlopen

import pytest
from django.utils import timezone

from bca.services import inspections, monitoring, suspensions
from bca.services.freshness import InspectionNeededError
from tests.support.instances import sayso, serving
from tests.support.journeys import App
from tests.support.services import OFFICER, carry_out, certify, listing
from tests.support.verifiers import remote_verifier


def test_an_outage_clears_by_itself_and_a_change_does_not(tmp_path, officer, alerts, logged):
    def status_after_visits():
        for _ in range(2):
            monitoring.visit(service_id)
        return listing(service_id).status

    def offers_passkey_instead():
        app.voice_login(officer)
        return "Voice checks are not available" in officer.text and "passkey" in officer.text

    with remote_verifier(tmp_path) as verifier:
        service_id = certify(verifier)
        app = App(verifiers=[service_id])
        assert (status_after_visits(), offers_passkey_instead()) == ("certified", False)

        verifier.stop()
        assert (status_after_visits(), offers_passkey_instead()) == ("outage", True)
        verifier.start()
        assert (status_after_visits(), offers_passkey_instead()) == ("certified", False)
        assert logged("service.suspended") == []

        verifier.restart(threshold=0.01)
        assert (status_after_visits(), offers_passkey_instead()) == ("suspended", True)
        again = carry_out(inspections.inspect_certified(service_id, by=OFFICER, now=timezone.now()))
        assert again.outcome == "failed"
        with pytest.raises(InspectionNeededError):
            suspensions.resume(service_id, by=OFFICER, now=timezone.now())

    assert logged("service.unreachable") == logged("service.reachable") == [{"service": service_id}]
    assert logged("service.suspended") == [
        {"service": service_id, "by": "monitor", "reason": "changed"}
    ]
    assert alerts() == [
        "A voice verifier has been suspended",
        "A voice verifier is answering again",
        "A voice verifier is not answering",
    ]


def test_a_served_instance_suspends_an_altered_verifier_with_no_one_acting(tmp_path):
    home = tmp_path / "instance"

    def operator(*arguments):
        done = sayso(home, "services", *arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def fetch(path):
        with urlopen(server.url + path) as answer:
            return answer.read().decode()

    def wait_until_shown_as(status):
        for _ in range(600):
            badge = fetch("/bca/").partition(f"{verifier.name}</bdi>")[2].partition("</h3>")[0]
            if f">{status}<" in badge:
                return
            time.sleep(0.3)
        raise AssertionError(f"still {badge}")

    assert sayso(home, "setup", "--engine", "builtin").returncode == 0
    with (
        serving(home, SAYSO_MONITOR_EVERY_SECONDS=2) as server,
        remote_verifier(tmp_path / "verifier", roots=fetch("/bca/root.pem")) as verifier,
    ):
        verifier.sayso("verifier", "apply", "--to", server.url)
        application = json.loads(operator("list", "--json").splitlines()[-1])["id"]
        assert "It passed" in operator("inspect", application)
        operator("approve", application)
        wait_until_shown_as("Certified")

        verifier.stop()
        wait_until_shown_as("Outage")
        verifier.start()
        wait_until_shown_as("Certified")
        verifier.restart(threshold=0.01)
        wait_until_shown_as("Suspended")
        assert "Self-certified" in fetch("/bca/")
