"""What senders and signers do in Chromium."""

import re

from tests.support.journeys import PASSWORD
from tests.support.prompts import ENROLMENT
from tests.support.voices import say


def sign_up(browser, email, name, *, passkey=False):
    browser.page.goto("/documents/")
    browser.create_account(email, name=name, passkey=passkey)
    browser.page.get_by_role("heading", name="Documents").wait_for()


def upload(browser, pdf, people, *, options=()):
    """Upload a document and name its signers, which leads to its key terms."""
    page = browser.page
    page.goto("/documents/")
    browser.press("Send a document")
    browser.look("documents-upload")
    page.locator("#document").set_input_files(
        {"name": "contract.pdf", "mimeType": "application/pdf", "buffer": pdf}
    )
    browser.press("Upload")
    for n, (email, name) in enumerate(people.items()):
        if n:
            browser.press("Add a person")
        page.get_by_label("Name").nth(n).fill(name)
        page.get_by_label("E-mail").nth(n).fill(email)
    for option in options:
        page.get_by_label(option).click()
    browser.look("documents-people")
    browser.press("Save and continue")
    browser.see("What each signer reads aloud")


def send(browser):
    browser.press("Send")
    browser.see("Out for signing")
    return browser.page.url


def follow_invitation(browser, email):
    text = browser.server.mail_to(email, "asks you to sign").get_content()
    browser.page.goto(re.search(r"http\S+", text)[0])


def agree(browser, button="Sign by voice"):
    browser.page.get_by_label("I agree to sign electronically").check()
    browser.press(button)


def enrol(browser, voice):
    browser.see("May we record you when you sign?")
    browser.look("documents-voice-consent")
    browser.press("I agree")
    browser.press("Start")
    for sentence in ENROLMENT:
        browser.see(sentence)
        browser.record(say(voice, sentence))
    browser.see("Read the statement aloud")


def read_statement(browser, speak):
    with browser.page.expect_response(re.compile(r"/ticket\b")) as issued:
        browser.page.locator("#action").click()
    browser.record(speak(issued.value.json()["prompts"][0]))


def until_heard(browser, read, told):
    """Fresh words are random, and about 1 reading in 20 is asked for again, as a person's is."""
    missed = browser.page.locator("mark")
    for _ in range(3):
        read()
        missed.or_(browser.page.get_by_text(told)).first.wait_for()
        if not missed.count():
            return
    raise AssertionError("Three right readings in a row were not heard.")


def read_rightly(browser, voice, told="your statement is sealed"):
    until_heard(browser, lambda: read_statement(browser, lambda text: say(voice, text)), told)


def confirm_by_password(browser):
    browser.press("Confirm with your password")
    browser.type("Password", PASSWORD)
    browser.press("Confirm")


def sign(browser):
    browser.press("Sign the document")
    browser.see("You have signed.")


def download(browser, label):
    with browser.page.expect_download() as started:
        browser.press(label)
    return started.value.path().read_bytes()


def listen(browser, name):
    """Open someone's recording, and return its length in seconds as the player has it."""
    browser.press(f"Listen to {name}")
    browser.press("Open the recording")
    player = browser.page.locator("audio:visible")
    return player.evaluate("async (audio) => (await audio.play(), audio.pause(), audio.duration)")
