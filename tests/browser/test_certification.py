"""An officer takes a real verifier from its application to its revocation."""

from urllib.request import urlopen

import pytest

from tests.support.instances import serving
from tests.support.verifiers import remote_verifier
from voicecore.cards import model_card

pytestmark = pytest.mark.browser

NAME = "Acme <b>Voice</b>"


@pytest.fixture(scope="module")
def server(tmp_path_factory, engine_settings):
    home = tmp_path_factory.mktemp("instance")
    with serving(home, SAYSO_MONITOR_EVERY_SECONDS=5, **engine_settings) as running:
        yield running


@pytest.fixture
def verifier(server, tmp_path):
    with urlopen(f"{server.url}/bca/root.pem") as answer:
        roots = answer.read().decode()
    with remote_verifier(tmp_path, name=NAME, roots=roots) as running:
        yield running


def test_an_officer_certifies_watches_and_revokes_a_verifier(browser, server, verifier):
    def status_is(status):
        browser.page.locator("h1").get_by_text(status, exact=True).wait_for()

    def inspect_and_approve(name):
        browser.press("Inspect")
        browser.page.get_by_role("button", name="Approve").wait_for(timeout=120_000)
        browser.look(name)
        shown = browser.page.locator("main").inner_text()
        browser.press("Approve")
        return shown

    browser.context.set_default_timeout(60_000)
    browser.page.goto(server.link("dministrator"))
    browser.create_account("olive@example.com")
    browser.press("Become the administrator as olive@example.com")
    browser.press("Certify verifiers")
    browser.press("Upload an application")
    file = {"name": "acme.jwt", "mimeType": "text/plain", "buffer": verifier.application().encode()}
    browser.page.get_by_label("Application file").set_input_files(file)
    browser.look("application-upload")
    browser.press("Upload")
    browser.look("application-new")
    inspect_and_approve("application-inspected")
    status_is("Certified")
    assert NAME in browser.page.locator("h1").inner_text()
    service_page = browser.page.url

    verifier.restart(threshold=model_card("builtin").threshold + 0.05)
    for _ in range(240):
        browser.page.goto(service_page)
        if "Suspended" in browser.page.locator("h1").inner_text():
            break
        browser.page.wait_for_timeout(500)
    browser.see("It is no longer what was certified")
    browser.look("service-suspended")
    assert NAME in server.mail_to("olive@example.com", "has been suspended").get_content()

    verifier.sayso("verifier", "apply", "--to", server.url)
    browser.press("Voice verifiers")
    browser.look("services")
    browser.press(f"Review {NAME}")
    browser.see("What would change")
    assert "As inspected now" in inspect_and_approve("application-change")
    browser.press("Resume")
    status_is("Certified")
    browser.look("service-changed")
    browser.page.goto("/console/")
    browser.see("changed, and was certified anew")
    browser.look("console-verifiers")

    browser.page.goto(service_page)
    browser.press("Revoke")
    browser.press("Revoke it")
    status_is("Revoked")
    browser.page.goto("/bca/")
    browser.see("Revoked on")
    browser.look("authority-public")
