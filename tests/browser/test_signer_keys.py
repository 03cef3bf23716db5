"""Keys under a passkey's PRF output, and placing boxes by pointer."""

import base64
import json

import pytest

from sayso.tour.contract import contract_pdf
from tests.browser import signing

pytestmark = pytest.mark.browser

# Notes each PRF output, and spoils it on request as another provider's passkey might.
WATCH_PRF = """
const results = PublicKeyCredential.prototype.getClientExtensionResults;
PublicKeyCredential.prototype.getClientExtensionResults = function () {
  const found = results.call(this);
  if (found.prf?.results) {
    notePrf([...new Uint8Array(found.prf.results.first)]);
    if (sessionStorage.spoil) found.prf.results.first = new ArrayBuffer(32);
  }
  return found;
};
"""


def to_last_page(browser, email, *, name="Ada Lovelace"):
    signing.sign_up(browser, email, name, passkey=True)
    signing.upload(browser, contract_pdf(), {email: name}, options=["Require voice"])
    browser.press("Save and continue")


def to_confirmation(browser):
    signing.send(browser)
    browser.press("Read and sign")
    signing.agree(browser, "Sign with a passkey, with no recording")
    browser.see("There is no recording")


def stored_keys(browser):
    return json.loads(browser.page.locator("#keyring").text_content())["keys"]


def test_no_request_carries_the_prf_output_and_a_wrong_one_harms_nothing(browser):
    secrets, sent = set(), []
    browser.add_authenticator(prf=True)
    browser.context.expose_function("notePrf", lambda output: secrets.add(bytes(output)))
    browser.context.add_init_script(WATCH_PRF)
    browser.page.on("request", lambda r: sent.append(r.url.encode() + (r.post_data_buffer or b"")))
    to_last_page(browser, "ada@example.com")
    to_confirmation(browser)
    (key,) = before = stored_keys(browser)
    assert key["protection"] == "passkey"

    browser.page.evaluate("sessionStorage.spoil = 'yes'")
    browser.press("Sign the document")
    browser.see("did not unlock your key")
    browser.page.evaluate("sessionStorage.clear()")
    browser.page.reload()
    assert stored_keys(browser) == before
    signing.sign(browser)

    (secret,) = secrets
    everything = b"".join(sent)
    assert b"clientDataJSON" in everything
    assert b"prf%22%3A%7B%22results" not in everything
    for encoded in (base64.urlsafe_b64encode(secret)[:40], secret.hex().encode(), secret):
        assert encoded not in everything
    browser.page.goto("/documents/keys/")
    browser.see("Protected by a passkey")
    browser.look("documents-keys")


def test_a_second_passkey_is_given_the_same_key(browser):
    first = browser.add_authenticator(prf=True)
    to_last_page(browser, "cat@example.com")
    to_confirmation(browser)
    confirmation = browser.page.url
    first.set_present(False)
    second = browser.add_authenticator(prf=True, transport="usb")
    browser.page.goto("/accounts/2fa/webauthn/add/")
    browser.press("Create passkey")
    browser.page.wait_for_url(lambda url: "/add/" not in url)

    turns = [first, second]

    def touch_the_next(route):
        touched = turns.pop(0)
        for each in (first, second):
            each.set_present(each is touched)
        route.continue_()

    browser.page.route("**/challenge", touch_the_next, times=2)
    browser.page.goto("/documents/keys/")
    browser.page.get_by_role("button", name="open it too").click()
    browser.page.get_by_role("button", name="open it too").wait_for(state="detached")

    first.remove()
    browser.page.goto(confirmation)
    signing.sign(browser)


def test_without_prf_the_key_stays_on_the_device_and_a_dragged_box_is_kept(browser):
    browser.add_authenticator()
    to_last_page(browser, "ben@example.com", name="測 Ben 🙂")
    browser.page.set_viewport_size({"width": 1100, "height": 1400})
    browser.press("Place a box for 測 Ben 🙂")
    sheet = browser.page.locator("#sheets li").bounding_box()
    box = browser.page.locator(".signature-box").bounding_box()
    browser.page.mouse.move(box["x"] + 10, box["y"] + 10)
    browser.page.mouse.down()
    browser.page.mouse.move(
        sheet["x"] + sheet["width"] / 2 + 10, sheet["y"] + sheet["height"] / 4 + 10
    )
    browser.page.mouse.up()
    to_confirmation(browser)
    assert [key["protection"] for key in stored_keys(browser)] == ["device"]

    browser.press("Back to the document")
    placed = json.loads(browser.page.locator("#own-box").text_content())
    assert (placed["x"], placed["y"]) == pytest.approx((0.5, 0.25), abs=0.005)
    browser.page.go_back()
    signing.sign(browser)
    browser.see("Everyone has signed")
