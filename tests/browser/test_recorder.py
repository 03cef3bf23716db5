"""What the recorder does when the microphone, the network or the reader lets it down."""

import itertools

import pytest

from tests.support.prompts import ENROLMENT
from tests.support.voices import say

pytestmark = pytest.mark.browser

_numbers = itertools.count()

# Keeps what the page asked for and what it got, and lets a test take the device away.
WATCH = """
const real = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (wanted) => {
  if (window.fault) throw new DOMException("", window.fault);
  const stream = await real(wanted);
  [window.track] = stream.getAudioTracks();
  window.settings = window.track.getSettings();
  return stream;
};
"""


def reach_enrolment(browser):
    browser.context.add_init_script(WATCH)
    browser.ask_for_voice()
    browser.create_account(f"reader{next(_numbers)}@example.com")
    browser.press("I agree")
    browser.see("Enrol your voice")
    return browser


def assert_nothing_was_used(browser):
    browser.page.goto("/portal/")
    assert set(browser.page.locator("tbody .badge").all_inner_texts()) <= {"Not finished"}


def test_a_denied_microphone_gets_advice_and_the_passkey_route_at_no_cost(new_browser):
    browser = reach_enrolment(new_browser(permissions=()))
    browser.add_authenticator()
    browser.press("Start")
    browser.see("This site may not use your microphone")
    browser.look("microphone-denied")
    browser.press("Use a passkey instead")
    browser.look("needs-passkey")
    browser.press("Add a passkey")
    browser.look("add-passkey")
    browser.press("Create passkey")
    browser.see("Your recovery codes")
    browser.look("recovery-codes")
    browser.press("I have saved them")
    assert browser.page.locator("#acr").inner_text() == "urn:sayso:acr:passkey"
    assert_nothing_was_used(browser)


def test_a_missing_busy_muted_or_unplugged_microphone_gets_its_own_advice(browser):
    reach_enrolment(browser)
    for fault, advice in [
        ("NotFoundError", "found no microphone"),
        ("NotReadableError", "Close other"),
    ]:
        browser.page.evaluate("fault => window.fault = fault", fault)
        browser.page.locator("#action").click()
        browser.see(advice)
    browser.page.evaluate("window.fault = null")

    browser.press("Try again")
    browser.press("Record")  # The microphone gives nothing but zeros.
    browser.page.wait_for_timeout(1500)
    assert browser.page.locator("#status").inner_text() == "Starting the microphone…"
    browser.see("Check that it is not muted")

    browser.play(say("john", ENROLMENT[0]))
    browser.press("Record")
    browser.see("Listening. Speak now.")
    browser.page.evaluate("window.track.dispatchEvent(new Event('ended'))")
    browser.see("The microphone was disconnected")
    browser.page.reload()
    assert_nothing_was_used(browser)


def test_it_records_unfiltered_shows_the_level_and_lets_go_of_the_microphone(browser):
    page = reach_enrolment(browser).page
    browser.play(say("john", ENROLMENT[0]))
    page.locator("#action").focus()
    page.keyboard.press("Enter")
    browser.see(ENROLMENT[0])
    assert page.evaluate("document.activeElement.id") == "prompt"
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    browser.see("Listening. Speak now.")
    page.locator("#meter[aria-valuenow^='7'], #meter[aria-valuenow^='8']").wait_for()
    page.wait_for_timeout(1000)
    browser.look("listening")
    browser.see("Sentence 2 of 4")

    filters = ("echoCancellation", "noiseSuppression", "autoGainControl")
    assert [page.evaluate("window.settings")[name] for name in filters] == [False] * 3
    assert page.evaluate("window.track.readyState") == "ended"


def test_a_misread_sentence_or_a_lost_connection_costs_only_what_failed(browser):
    reach_enrolment(browser).press("Start")
    browser.context.route("**/recordings", lambda route: route.abort(), times=1)
    for sentence in [*ENROLMENT[:3], ENROLMENT[0]]:
        browser.record(say("john", sentence))
    browser.see("We could not reach the server")
    browser.press("Try again")
    browser.see("The other sentences were fine")
    browser.press("Try again")
    browser.see("Sentence 4 of 4")
    browser.record(say("john", ENROLMENT[3]))
    browser.see("Your voice is enrolled")
