import pytest

from tests.support.journeys import (
    EMAIL,
    PASSWORD,
    App,
    acr,
    add_passkey,
    add_totp,
    new_visitor,
    own_voice,
    sign_in,
    totp_code,
)
from tests.support.passkeys import FLAG, Passkey


def test_values_are_tried_in_order_and_the_token_states_the_level_reached(app, ada):
    assert app.login(ada, acr_values=acr("passkey", "password")).claims["acr"] == acr("password")
    add_totp(ada)
    assert app.login(ada, acr_values=acr("passkey", "mfa")).claims["acr"] == acr("mfa")
    assert app.login(ada, acr_values=acr("password", "voice")).claims["acr"] == acr("mfa")
    assert app.login(ada, acr_values="urn:unknown").claims["acr"] == acr("mfa")


def test_an_earlier_value_that_the_person_can_reach_is_asked_for(app, ada, wait):
    key, _ = add_totp(ada)
    passkey = add_passkey(ada)
    wait(minutes=2)
    elsewhere = sign_in()
    elsewhere.press("Confirm", code=totp_code(key))

    login = app.login(elsewhere, acr_values=acr("passkey", "mfa"))
    passkey.use(elsewhere)
    claims = login.claims
    assert (claims["acr"], claims["amr"]) == (acr("passkey"), ["pwd", "otp", "pop", "mfa"])


@pytest.mark.parametrize("asked", ["", acr("password")])
def test_the_registered_minimum_holds_when_the_parameter_is_stripped_or_lowered(ada, asked):
    App(minimum_level="voice").login(ada, acr_values=asked)
    assert "ask for your voice" in ada.text
    login = App(minimum_level="mfa").login(ada, acr_values=asked)
    assert "You need a second factor" in ada.text
    ada.press("Go back to Acme")
    assert login.answer["error"] == "unmet_authentication_requirements"


def test_someone_without_the_factor_adds_it_and_comes_back_to_the_login(ada):
    login = App(minimum_level="passkey").login(ada)
    ada.press("Add a passkey")
    Passkey().create(ada)
    ada.press("I have saved them")
    assert login.claims["acr"] == acr("passkey")


def test_voice_never_stands_in_for_a_second_factor(at_check, ada):
    ada.read_aloud(own_voice)
    assert at_check.claims["amr"] == ["pwd", "vbm"]
    App(minimum_level="mfa").voice_login(ada)
    assert "You need a second factor" in ada.text


def test_declining_voice_moves_on_to_the_next_value(app, ada):
    login = app.login(ada, acr_values=acr("voice", "password"))
    ada.press("Go on without voice")
    assert login.claims["acr"] == acr("password")


def test_declining_voice_with_no_other_value_lets_nobody_in(app, ada):
    login = app.voice_login(ada)
    assert "Go on without voice" not in ada.text
    ada.press("Go back to Acme", choice="skip_voice")
    assert login.answer["error"] == "unmet_authentication_requirements"


def test_the_passkey_route_needs_a_fresh_use_and_gives_passkey_never_voice(app, ada):
    passkey = add_passkey(ada)
    login = app.voice_login(ada)
    ada.press("Use a passkey instead")
    passkey.use(ada)
    claims = login.claims
    assert claims["acr"] == acr("passkey")
    assert "vbm" not in claims["amr"]


def test_someone_whose_passkey_is_not_at_hand_has_a_way_on(app, ada, wait):
    key, _ = add_totp(ada)
    add_passkey(ada)
    wait(minutes=2)
    elsewhere = sign_in()
    elsewhere.press("Confirm", code=totp_code(key))

    app.voice_login(elsewhere)
    elsewhere.press("Use a passkey instead")
    assert "recovery code" not in elsewhere.text
    elsewhere.press("Use my voice after all")
    assert "ask for your voice" in elsewhere.text

    login = app.login(elsewhere, acr_values=acr("passkey", "mfa"))
    elsewhere.press("Go on without a passkey")
    assert login.claims["acr"] == acr("mfa")
    login = App(minimum_level="passkey").login(elsewhere, acr_values=acr("passkey", "mfa"))
    assert "Go on without" not in elsewhere.text
    elsewhere.press("Go back to Acme", choice="skip_passkey")
    assert login.answer["error"] == "unmet_authentication_requirements"


def test_a_voice_only_policy_is_named_and_has_no_passkey_route(ada):
    add_passkey(ada)
    App("Strict & Co", voice_only=True).voice_login(ada)
    assert "Strict & Co’s policy" in ada.text
    assert "Use a passkey instead" not in ada.text
    ada.press("Go back to", choice="passkey")
    assert "ask for your voice" in ada.text


def test_a_passkey_that_does_not_verify_its_user_is_refused(ada):
    passkey = add_passkey(ada)
    passkey.flags = FLAG.UP
    elsewhere = sign_in()
    passkey.use(elsewhere)
    assert "One more step" in elsewhere.text


def test_prompt_login_asks_for_both_factors_of_an_account_that_has_two(app, ada, wait):
    key, _ = add_totp(ada)
    wait(minutes=2)
    login = app.login(ada, prompt="login")
    ada.press("Confirm", password=PASSWORD)
    ada.press("Confirm", code=totp_code(key))
    assert login.claims["amr"] == ["pwd", "otp", "mfa"]


def test_a_password_alone_gets_no_token_for_an_account_with_a_second_factor(app, ada):
    add_totp(ada)
    thief = new_visitor()
    app.login(thief)
    thief.press("Sign in", login=EMAIL, password=PASSWORD)
    assert app.login(thief, prompt="none").answer["error"] == "login_required"
