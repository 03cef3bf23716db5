"""The whole journey, with real speakers in front of Chromium's fake microphone."""

import csv

import pytest

from tests.support.prompts import script
from voicecore.audio import decode_file

pytestmark = [pytest.mark.browser, pytest.mark.corpus]


@pytest.fixture(scope="module")
def clips(corpora, speaker_model):
    """Return a function that gives a speaker's clips in a role, as (words, samples, chapter)."""
    with (corpora / "dev" / "clips.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))

    def of(speaker, role):
        return [
            (row["text"].capitalize(), decode_file(corpora / "dev" / row["path"]), row["session"])
            for row in rows
            if (row["speaker"], row["role"]) == (speaker, role)
            and (role == "enrol" or 4.5 < float(row["seconds"]) < 8)
        ]

    return of


def answer(browser, *, prompt, samples):
    script(browser.server.home, prompt)
    browser.page.locator("#action").click()
    browser.see(prompt)
    browser.record(samples)


def test_the_speaker_gets_in_and_nobody_else_does(browser, server, clips):
    # Two men from the same corpus. He enrols on one chapter and is tested on others.
    enrolment, own, strangers = clips("1272", "enrol"), clips("1272", "test"), clips("174", "test")
    assert not {chapter for *_, chapter in enrolment} & {chapter for *_, chapter in own}
    assert "Voice engine: neural" in server.greeting
    uploads = []
    browser.page.on("request", lambda r: r.url.endswith("/recordings") and uploads.append(r))

    browser.page.goto(server.link("Try voice sign-in"))
    browser.look("bank")
    browser.press("Sign in with voice")
    browser.create_account("ada@example.com")
    browser.see("3 years after its last use")
    browser.look("consent")
    browser.press("I agree")

    script(server.home, *(words for words, *_ in enrolment))
    browser.look("enrol")
    browser.press("Start")
    for words, samples, _ in enrolment:
        browser.see(words)
        browser.record(samples)
    browser.see("Your voice is enrolled")
    assert "cookie" not in uploads[0].all_headers()

    accepted_words, accepted, _ = own[0]
    answer(browser, prompt=accepted_words, samples=accepted)
    browser.see("The ID token is valid")
    assert browser.page.locator("#acr").inner_text() == "urn:sayso:acr:voice"
    assert browser.page.locator("#amr").inner_text() == "pwd vbm"
    browser.look("bank-signed-in")

    browser.press("Sign in with voice again")
    for prompt, samples, advice in [
        (own[1][0], accepted, "We did not hear the words shown"),  # The accepted one, replayed.
        (strangers[0][0], strangers[0][1], "The voice did not match"),
        (own[2][0], own[3][1], "We did not hear the words shown"),  # His voice, other words.
    ]:
        answer(browser, prompt=prompt, samples=samples)
        browser.see(advice)
        assert "/voice/" in browser.page.url
    browser.look("check-refused")

    browser.page.goto("/portal/")
    outcomes = browser.page.locator("tbody .badge").all_inner_texts()
    assert outcomes == ["Not accepted"] * 3 + ["Accepted", "Done"]
    assert "Example Bank Voice check Sayso verifier" in " ".join(
        browser.page.locator("tbody").inner_text().split()
    )
    browser.look("portal")
    browser.press("Withdraw consent for Example Bank")
    browser.ask_for_voice()
    browser.see("May Example Bank ask for your voice?")
