"""A person's journey: from an alert to a deleted account."""

import re
import zipfile
from io import BytesIO

import pytest

from tests.browser.signing import download
from tests.support.instances import sayso, serving
from tests.support.journeys import PASSWORD
from tests.support.prompts import ENROLMENT
from tests.support.voices import say

pytestmark = pytest.mark.browser

EMAIL = "ada@example.com"
NEW_PASSWORD = "another long and unusual one"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home, settings = tmp_path_factory.mktemp("instance"), "tests.browser.settings"
    sayso(home, "setup", "--engine", "builtin", DJANGO_SETTINGS_MODULE=settings).check_returncode()
    with serving(home, DJANGO_SETTINGS_MODULE=settings) as running:
        yield running


def follow(browser, subject, path):
    text = browser.server.mail_to(EMAIL, subject).get_content()
    browser.page.goto(re.search(rf"http\S+{path}\S+", text)[0])


def sign_in(browser, password):
    browser.page.goto("/portal/")
    browser.type("Email", EMAIL)
    browser.type("Password", password)
    browser.press("Sign in")
    browser.see("Latest uses of your voice")


def pass_a_check(browser):
    browser.press("Start")
    browser.see("Your sentence")
    browser.record(say("john", browser.page.locator("#prompt").inner_text()))
    browser.see("The ID token is valid")


def test_a_person_sees_proves_stops_and_erases_the_uses_of_their_voice(new_browser, tmp_path):
    ada, other = new_browser(), new_browser()
    ada.ask_for_voice()
    ada.create_account(EMAIL)
    ada.page.get_by_label("Ask me again after").select_option("90 days")
    ada.look("portal-consent-period")
    ada.press("I agree")
    ada.press("Start")
    for sentence in ENROLMENT:
        ada.see(sentence)
        ada.record(say("john", sentence))
    ada.see("Your voice is enrolled")
    ada.page.wait_for_load_state()
    ada.look("adaptation-offer")
    ada.press("let your voiceprint follow yours")
    ada.see("What does not")
    ada.look("adaptation-terms")
    ada.press("Turn on adaptation")
    ada.see("Adaptation is on")
    ada.page.wait_for_load_state()
    pass_a_check(ada)

    follow(ada, "Your voice was used", "/portal/activity/")
    ada.see("Proof checked")
    ada.look("portal-entry")
    (tmp_path / "proof.json").write_bytes(download(ada, "Download proof of the outcome"))
    ada.press("Activity")
    ada.page.get_by_label("Kind").select_option("Enrolment")
    ada.press("Filter")
    ada.see("Clear")
    assert ada.page.locator("tbody .badge").all_inner_texts() == ["Done"]
    ada.look("portal-activity")

    ada.press("Consents")
    ada.page.get_by_text("End it sooner").click()
    ada.page.get_by_text("The words you agreed to").last.click()
    ada.look("portal-consents")
    ada.press("Shorten consent for Example Bank")
    ada.see("That consent now ends sooner")
    ada.press("Overview")
    ada.page.get_by_label("A daily digest").check()
    ada.press("Save alerts")
    ada.press("Pause all")
    ada.see("Your voice is paused")
    ada.look("portal-overview")
    ada.press("Resume")

    sign_in(other, PASSWORD)
    ada.page.goto("/documents/keys/")
    ada.press("Make a new key")
    ada.see("Kept in one browser")
    ada.page.goto("/portal/devices/")
    ada.see("End all other sessions")
    ada.page.get_by_text("Report it lost or stolen").click()
    ada.look("portal-devices")
    ada.press("It was stolen")
    ada.see("That key can sign nothing more")

    follow(ada, "Your voice was used", "/portal/report/")
    ada.look("portal-report")
    ada.press("Freeze my voice")
    ada.see("Every browser is signed out")
    ada.look("portal-frozen")
    other.page.reload()
    assert "/accounts/login/" in other.page.url
    ada.press("Choose a new password")
    ada.type("Email", EMAIL)
    ada.press("Reset My Password")
    follow(ada, "Password Reset", "/key/")
    for field in ada.page.locator("[type=password]").all():
        field.fill(NEW_PASSWORD)
    ada.press("Change Password")
    sign_in(ada, NEW_PASSWORD)
    ada.press("Secure my account")
    ada.look("portal-secure")
    ada.press("Unfreeze my voice")
    ada.see("The freeze ends on")

    ada.page.goto("/portal/data/")
    ada.look("portal-data")
    zipfile.ZipFile(BytesIO(download(ada, "Download my data"))).extractall(tmp_path)
    trust = ["--trust", tmp_path / "proofs" / "root.pem"]
    checked = sayso(tmp_path / "none", "audit", "proof", tmp_path / "proof.json", *trust)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    ada.press("Erase my voice")
    ada.see("Erase your voice?")
    ada.press("Erase my voice")
    ada.see("We keep no voiceprint of you")
    ada.page.goto("/portal/retention")
    ada.look("portal-retention")


def test_a_person_deletes_their_account(browser):
    browser.page.goto("/portal/data/")
    browser.create_account("ben@example.com")
    browser.press("Delete my account")
    browser.type("Type your e-mail address", "ben@example.com")
    browser.look("portal-delete")
    browser.press("Delete my account")
    browser.see("Your account has been deleted")
    browser.server.mail_to("ben@example.com", "has been deleted")
