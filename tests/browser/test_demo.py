import re

import pytest

from benchmarks.places import DOWNLOADS
from tests.browser import signing
from tests.support.instances import serving
from tests.support.voices import say

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    for voice in ("john", "ljspeech"):
        say(voice, "Hello.")  # Skips where the voices cannot be had.
    with serving(
        tmp_path_factory.mktemp("demo"), "tour", "--serve", SAYSO_MODELS=DOWNLOADS
    ) as demo:
        yield demo


def test_someone_with_no_microphone_sees_an_impostor_refused_and_the_sample_voice_let_in(
    new_browser, server
):
    browser = new_browser(permissions=())
    browser.page.goto(server.link("Sign in as the person"))
    browser.press("Sign in with voice")
    browser.press("I agree")
    browser.look("demo-check")
    browser.press("Use an impostor")
    browser.see("The voice did not match")
    browser.press("Use a sample voice")
    assert browser.page.locator("#acr").inner_text() == "urn:sayso:acr:voice"

    browser.page.goto(server.link("Sign in as a signer"))
    signing.agree(browser)

    def read_by_sample():
        with browser.page.expect_request(re.compile("/recordings$")):
            browser.press("Use a sample voice")

    signing.until_heard(browser, read_by_sample, "Confirm with your password")
    browser.page.goto(server.link("Sign in as a signer"))
    signing.sign(browser)

    browser.page.goto(server.link("Sign in as the officer"))
    browser.press("Manage Sayso verifier")
    browser.see("Only observed")
