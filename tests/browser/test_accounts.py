import pytest

from tests.support.journeys import PASSWORD, totp_code

pytestmark = pytest.mark.browser


def test_someone_signs_up_and_in_again_with_only_a_passkey(browser):
    browser.add_authenticator()
    browser.page.goto("/demo/sign-in")
    browser.look("sign-in")
    browser.create_account("passkey@example.com", passkey=True)
    assert browser.page.locator("#acr").inner_text() == "urn:sayso:acr:passkey"

    browser.page.goto("/accounts/2fa/")
    browser.see("You have no recovery codes")
    browser.look("security")
    browser.press("Sign out")
    browser.page.goto("/demo/sign-in")
    browser.press("Sign in with a passkey")
    assert browser.page.locator("#amr").inner_text() == "pop mfa"


def test_an_added_passkey_signs_in_without_the_password(browser):
    browser.add_authenticator()
    browser.page.goto("/accounts/2fa/webauthn/add/")
    browser.create_account("both@example.com")
    browser.page.get_by_label("A name to tell it apart").press("Enter")
    browser.press("I have saved them")
    browser.press("Sign out")
    browser.press("Sign in with a passkey")
    browser.see("Every use of it is listed here")


def test_an_authenticator_app_and_a_recovery_code(browser):
    browser.page.goto("/accounts/2fa/totp/activate/")
    browser.create_account("totp@example.com")
    key = browser.page.locator("#totp-key").inner_text()
    browser.look("totp")
    browser.type("code", totp_code(key))
    browser.press("Turn on")
    code = browser.page.locator(".codes code").first.inner_text()
    browser.press("Sign out")

    browser.page.goto("/demo/sign-in")
    browser.type("Email", "totp@example.com")
    browser.type("Password", PASSWORD)
    browser.press("Sign in")
    browser.look("second-step")
    browser.type("Code", code)
    browser.press("Confirm")
    assert browser.page.locator("#acr").inner_text() == "urn:sayso:acr:mfa"


def test_the_first_administrator_registers_an_application(browser, server):
    browser.page.goto(server.link("First administrator"))
    browser.look("first-administrator")
    browser.create_account("root@example.com")
    browser.press("Become the administrator as root@example.com")
    browser.look("console")
    browser.press("Register an application")
    browser.type("Name", "Payroll")
    browser.type("Redirect URIs", "http://payroll.example/callback")
    browser.press("Save")
    browser.see("must use HTTPS")
    browser.look("application")
    browser.type("Redirect URIs", "https://payroll.example/callback")
    browser.press("Save")
    browser.see("Copy the secret now")
    browser.look("application-saved")


def test_the_remaining_pages_fit_a_phone(browser, server):
    def visit(pages):
        for name, path in pages.items():
            browser.page.goto(path)
            browser.look(name)

    visit({"front": "/", "sign-up": "/accounts/signup/", "reset": "/accounts/password/reset/"})
    browser.page.goto("/accounts/login/")
    browser.create_account("a.rather.long.address.for.a.small.screen@subdomain.example.com")
    browser.see("Your voice has never been used")
    visit(
        {
            "portal-empty": "/portal/",
            "erase": "/portal/voice/erase",
            "email": "/accounts/email/",
            "password": "/accounts/password/change/",
            "confirm-you": "/accounts/reauthenticate/",
            "mailbox": server.link("Mail that Sayso sends"),
            "not-found": "/nowhere",
        }
    )
