import httpx
import pytest
from cryptography import x509

from tests.support.instances import sayso

pytestmark = pytest.mark.browser

EMAIL = "olive@example.com"


def test_an_officer_rotates_and_revokes_while_the_operator_holds_the_root(
    server, browser, tmp_path
):
    def operator(*arguments):
        done = sayso(server.home, *arguments, PORT=server.port)
        assert done.returncode == 0, done.stderr

    browser.page.goto("/accounts/login/")
    browser.create_account(EMAIL)
    browser.page.wait_for_url("**/portal/")
    operator("roles", "grant", EMAIL, "officer")
    browser.page.goto("/bca/keys/")
    browser.see("No key has been replaced yet.")
    browser.look("keys")
    browser.press("Rotate the root")
    browser.look("keys-rotate")
    browser.press("Rotate it")
    browser.see("The root has been replaced.")
    roots = httpx.get(f"{server.url}/bca/root.pem", trust_env=False).content
    assert len(x509.load_pem_x509_certificates(roots)) == 2

    (tmp_path / "passphrase").write_text("correct horse battery staple")
    for rotated in ("secret", "data"):  # Which the running server follows, session and all.
        operator("keys", "rotate", rotated)
    operator("keys", "offline", tmp_path / "root.key", "--passphrase-file", tmp_path / "passphrase")
    browser.press("Revoke the consumer key")
    browser.page.get_by_label("Reason").select_option(label="It may have been stolen")
    browser.type("Stolen since", "2020-01-01T09:30")
    browser.look("keys-revoke")
    browser.press("Revoke it")
    browser.see("The consumer key is revoked, and a new key is in use.")
    assert browser.page.locator("time").get_attribute("datetime") == "2020-01-01T09:30:00+00:00"
    browser.type("Serial", "not a serial")
    browser.press("Find it")
    browser.see("Give the serial in hexadecimal")
    browser.look("keys-afterwards")
    browser.press("Rotate the issuing key")
    browser.see("This needs the root key, which is offline.")
    browser.look("keys-offline")
