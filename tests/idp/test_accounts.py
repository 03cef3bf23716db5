import re
from datetime import timedelta

import pytest
from allauth.mfa.models import Authenticator
from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from common import outbox
from idp.accounts.models import Person
from sayso.mail.mailbox import read_mailbox
from sayso.tour.visitor import code_mailed_to
from tests.support.journeys import (
    EMAIL,
    PASSWORD,
    acr,
    add_passkey,
    add_totp,
    new_visitor,
    reset_password,
    sign_in,
    totp_code,
)
from tests.support.passkeys import Passkey


def sign_up_by_passkey(visitor):
    passkey = Passkey()
    visitor.press("Create an account")
    visitor.press("Use a passkey instead")
    visitor.press("Create account", name="Ada", email=EMAIL)
    visitor.press("Confirm", code=code_mailed_to(EMAIL))
    passkey.create(visitor)
    return passkey


def test_an_account_made_with_a_passkey_has_no_password_and_keeps_its_last_way_in(app):
    visitor = new_visitor()
    login = app.login(visitor)
    sign_up_by_passkey(visitor)
    claims = login.claims
    assert (claims["acr"], claims["amr"]) == (acr("passkey"), ["pop", "mfa"])
    assert not Person.objects.get().has_usable_password()

    visitor.open(f"/accounts/2fa/webauthn/keys/{Authenticator.objects.get().pk}/remove/")
    assert "your only way in" in visitor.text


def test_nobody_is_signed_in_until_their_address_is_proved(app):
    visitor = new_visitor()
    app.login(visitor)
    visitor.press("Create an account")
    visitor.press("Create account", name="Ada", email=EMAIL, password1=PASSWORD)
    visitor.press("Confirm", code="WRONG")
    assert app.login(visitor, prompt="none").answer["error"] == "login_required"


def test_an_address_signs_in_whatever_its_letter_case(app, ada):
    assert app.login(sign_in(" Ada@Example.COM ")).claims["email"] == EMAIL


def test_passwords_are_argon2id_and_totp_secrets_are_encrypted(ada):
    key, codes = add_totp(ada)
    assert Person.objects.get().password.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")
    stored = str(list(Authenticator.objects.values_list("data")))
    assert not any(secret in stored for secret in [key, *codes])


def test_a_recovery_code_works_once(app, ada):
    _, codes = add_totp(ada)
    assert len(codes) == 10
    first, second = sign_in(), sign_in()
    first.press("Confirm", code=codes[0])
    assert app.login(first).claims["acr"] == acr("mfa")
    second.press("Confirm", code=codes[0])
    assert "Incorrect code" in second.text


def test_guessing_passwords_is_cut_off(ada):
    guesser = new_visitor()
    guesser.open("/accounts/login/")
    for guess in range(5):
        guesser.press("Sign in", login=EMAIL, password=f"guess {guess}")
    guesser.press("Sign in", login=EMAIL, password=PASSWORD)
    assert "Too many failed login attempts" in guesser.text


def test_a_password_reset_does_not_get_around_the_second_factor(ada):
    add_totp(ada)
    reset_password("another long one")
    assert "One more step" in sign_in(password="another long one").text


def test_new_recovery_codes_can_be_read_by_someone_who_got_in_with_an_old_one(ada):
    add_passkey(ada)
    old_code = re.search(r"\b\d{8}\b", ada.text)[0]
    elsewhere = sign_in()
    elsewhere.press("Confirm", code=old_code)
    elsewhere.open("/accounts/2fa/recovery-codes/generate/")
    elsewhere.press("Generate")
    assert len(re.findall(r"\b\d{8}\b", elsewhere.text)) == 10
    assert old_code not in elsewhere.text


@pytest.mark.parametrize("page", ["/portal/", "/accounts/2fa/", "/accounts/password/change/"])
def test_a_session_from_before_the_second_factor_must_prove_it(ada, page):
    older = sign_in()
    add_totp(ada)
    older.open(page)
    assert "Enter a code from your authenticator app" in older.text


def test_a_sign_in_ends_after_twelve_hours_however_busy_the_session(app, ada, wait):
    answers = []
    for _ in range(2):
        wait(hours=7)
        ada.open("/portal/")
        Session.objects.update(expire_date=timezone.now() + timedelta(hours=12))
        answers.append(app.login(ada, prompt="none").answer.get("error"))
    assert answers == [None, "login_required"]


def test_a_deeply_nested_passkey_answer_is_refused(instance):
    visitor = new_visitor()
    visitor.open("/accounts/login/")
    token = visitor.http.cookies[settings.CSRF_COOKIE_NAME]
    form = {"credential": "[" * 5000, "csrfmiddlewaretoken": token}
    visitor.open("/accounts/2fa/webauthn/login/", form)
    assert visitor.response.status_code == 400


@pytest.mark.parametrize(
    "page",
    [
        "/accounts/2fa/webauthn/add/",
        "/accounts/2fa/totp/deactivate/",
        "/accounts/2fa/recovery-codes/",
        "/accounts/password/change/",
        "/portal/voice/erase",
    ],
)
def test_changing_a_factor_needs_a_fresh_use_of_the_strongest_one(ada, wait, page):
    key, _ = add_totp(ada)
    passkey = add_passkey(ada)
    wait(minutes=11)
    ada.open("/accounts/reauthenticate/")
    ada.press("Confirm", password=PASSWORD)
    ada.open("/accounts/2fa/reauthenticate/")
    ada.press("Confirm", code=totp_code(key))

    ada.open(page)
    assert "Use your passkey to go on" in ada.text
    passkey.use(ada)
    assert ada.response.url.path == page


def test_a_recovery_code_removes_a_lost_passkey_and_ends_what_it_proved(app, ada):
    add_passkey(ada)
    code = re.search(r"\b\d{8}\b", ada.text)[0]
    elsewhere = sign_in()
    elsewhere.press("Confirm", code=code)
    elsewhere.open("/accounts/2fa/")
    elsewhere.press("Remove")
    elsewhere.press("Remove it")
    assert app.login(ada).claims["acr"] == acr("password")


def test_confirming_offers_only_factors_that_the_account_has_and_no_mailed_code(ada):
    ada.open("/accounts/reauthenticate/")
    assert "Use a passkey" not in ada.text
    assert "Use a code" not in ada.text
    ada.open("/accounts/reauthenticate/code/")
    assert ada.response.status_code == 403


def test_adding_a_passkey_is_mailed(ada):
    add_passkey(ada)
    outbox.run_due_jobs()
    assert "A passkey has been added" in [mail["Subject"] for mail in read_mailbox()]


def test_the_way_onward_from_recovery_codes_never_leaves_this_site(ada):
    add_totp(ada)
    ada.open("/accounts/2fa/recovery-codes/?next=https://elsewhere.example/")
    assert "elsewhere.example" not in ada.response.text
