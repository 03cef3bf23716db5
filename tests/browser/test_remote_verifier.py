"""A browser that sends its recordings to a verifier at another origin, which then goes away."""

import re

import httpx
import pytest

from sayso.demo.provider import NAME
from tests.support.instances import sayso
from tests.support.prompts import ENROLMENT
from tests.support.verifiers import remote_verifier
from tests.support.voices import say

pytestmark = pytest.mark.browser


@pytest.fixture
def remote(server, tmp_path):
    def operator(*arguments):
        done = sayso(server.home, "services", *arguments, PORT=server.port)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    roots = httpx.get(f"{server.url}/bca/root.pem", trust_env=False).text
    with remote_verifier(tmp_path, name="Acme Voice", roots=roots) as verifier:
        (file := tmp_path / "application.jwt").write_text(verifier.application())
        application = re.search(r"Application (\w+)", operator("add", file))[1]
        operator("inspect", application)
        operator("approve", application)
        yield verifier


def set_up_staff_and_policy(admin):
    admin.page.goto(admin.server.link("administrator"))
    admin.press("Sign in")
    admin.create_account("root@example.com", name="Ruth Root")
    admin.press("Become the administrator as root@example.com")
    admin.press(f"Edit {NAME}")
    admin.page.get_by_label("Sayso verifier").uncheck()
    admin.page.get_by_label("Acme Voice").check()
    admin.look("application-verifiers")
    admin.press("Save")
    admin.press("Back to the console")
    admin.see("Voice checks by Acme Voice.")
    admin.look("console-verifiers")
    admin.press("Manage roles")
    admin.type("Their account’s address", "root@example.com")
    admin.press("Grant the role")
    admin.see("root@example.com is now an auditor")
    admin.look("roles")


def read_the_sentence(browser):
    browser.press("Start")
    browser.see("Your sentence")
    return say("john", browser.page.locator("#prompt").inner_text())


def test_recordings_go_straight_to_it_and_an_outage_leads_to_the_passkey(new_browser, remote):
    set_up_staff_and_policy(new_browser())
    browser, uploads = new_browser(), []
    browser.add_authenticator()
    browser.page.on("request", lambda r: r.url.endswith("/recordings") and uploads.append(r))
    browser.ask_for_voice()
    browser.create_account("ada@example.com", passkey=True)
    browser.see("Provider: Acme Voice Ltd")
    browser.look("remote-consent")
    browser.press("I agree")
    browser.press("Start")
    for sentence in ENROLMENT:
        browser.record(say("john", sentence))
    browser.see("Your voice is enrolled")
    browser.look("remote-check")
    browser.record(read_the_sentence(browser))
    assert browser.page.locator("#acr").inner_text() == "urn:sayso:acr:voice"
    assert [upload.url.startswith(f"{remote.url}/") for upload in uploads] == [True, True]
    assert not any("cookie" in upload.all_headers() for upload in uploads)

    browser.ask_for_voice()
    sound = read_the_sentence(browser)
    remote.stop()
    browser.record(sound)
    browser.see("The voice verifier is not answering")
    browser.look("remote-outage")
    browser.press("Use a passkey instead")
    browser.press("Use your passkey")
    assert browser.page.locator("#acr").inner_text() == "urn:sayso:acr:passkey"
    browser.server.mail_to("root@example.com", "not answering")
