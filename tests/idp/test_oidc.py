import base64
from urllib.parse import quote_plus

import httpx
import pytest
from allauth.account.models import EmailAddress
from django.conf import settings
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from common import outbox
from idp.accounts.models import Person
from idp.hashing import sha256_hex
from idp.login.models import LoginRequest
from idp.oidc.models import AccessToken, Authorization
from sayso.demo.client import Attempt
from sayso.tour.visitor import code_mailed_to
from tests.support.journeys import (
    EMAIL,
    PASSWORD,
    REDIRECT_URI,
    App,
    Login,
    acr,
    another_tab,
    new_visitor,
    sign_in,
    sign_up,
)
from tests.support.threads import at_once


def redeem(login, *, headers=None, **changes):
    form = {
        "grant_type": "authorization_code",
        "code": login.answer["code"],
        "redirect_uri": REDIRECT_URI,
        "code_verifier": login.attempt.code_verifier,
        "client_id": login.client.client_id,
        "client_secret": login.client.secret or "",
    }
    return login.client.http.post("/oidc/token", data=form | changes, headers=headers)


def userinfo(app, access_token):
    return app.client.http.get(
        "/oidc/userinfo", headers={"Authorization": f"Bearer {access_token}"}
    )


def test_a_new_person_signs_up_inside_a_login_and_the_application_gets_a_valid_token(app):
    visitor = new_visitor()
    login = app.login(visitor)
    visitor.create_account(name="Ada <b>", email=EMAIL, password=PASSWORD)

    claims = login.claims
    assert (claims["acr"], claims["amr"]) == (acr("password"), ["pwd"])
    assert (claims["name"], claims["email"], claims["email_verified"]) == ("Ada <b>", EMAIL, True)
    assert login.answer["iss"] == claims["iss"] == settings.PUBLIC_URL


def test_userinfo_gives_the_tokens_subject_and_only_what_the_scope_allows(app, ada):
    tokens = redeem(app.login(ada, scope="openid email unknown"))
    assert "no-store" in tokens.headers["Cache-Control"]
    assert tokens.json()["scope"] == "openid email"
    access_token = tokens.json()["access_token"]

    expected = {"sub": app.login(ada).claims["sub"], "email": EMAIL, "email_verified": True}
    assert userinfo(app, access_token).json() == expected
    assert (
        app.client.http.post("/oidc/userinfo", data={"access_token": access_token}).json()
        == expected
    )
    assert not AccessToken.objects.filter(pk=access_token).exists()


def test_an_access_token_ends_after_an_hour_and_a_made_up_one_never_works(app, ada, wait):
    access_token = redeem(app.login(ada)).json()["access_token"]
    assert userinfo(app, access_token + "x").status_code == 401
    wait(minutes=61)
    assert userinfo(app, access_token).status_code == 401


def test_subjects_are_stable_for_one_application_and_differ_between_two(app, ada):
    sub = app.login(ada).claims["sub"]
    assert app.login(sign_in()).claims["sub"] == sub
    assert App("Other").login(ada).claims["sub"] != sub
    assert app.login(sign_up("bob@example.com")).claims["sub"] != sub


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST:9", "127.0.0.1:8000"])
def test_the_issuer_is_the_same_bytes_whatever_the_host_header_says(app, ada, host):
    app.client.http.headers["Host"] = host
    assert (
        app.client.discover()["issuer"] == app.login(ada).claims["iss"] == "http://localhost:8000"
    )


def test_a_foreign_host_header_gets_no_document(app):
    response = app.client.http.get(
        "/.well-known/openid-configuration", headers={"Host": "a.example"}
    )
    assert response.status_code == 400


def test_the_key_set_holds_no_private_part(app):
    (key,) = app.client.http.get(app.client.discover()["jwks_uri"]).json()["keys"]
    assert set(key) == {"kty", "n", "e", "kid", "use", "alg"}


def test_email_verified_needs_proof_of_the_present_address(app, ada):
    ada.open("/accounts/email/")
    ada.press("Change Email", email="new@example.com")
    confirm_page = str(ada.response.url)
    assert app.login(another_tab(ada)).claims["email"] == EMAIL

    ada.open(confirm_page)
    ada.press("Confirm", code=code_mailed_to("new@example.com"))
    claims = app.login(ada).claims
    assert (claims["email"], claims["email_verified"]) == ("new@example.com", True)

    Person.objects.update(email="typed-in@example.com")
    assert EmailAddress.objects.get().verified
    assert app.login(ada).claims["email_verified"] is False


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"code_verifier": "x" * 43}, "invalid_grant"),
        ({"code_verifier": ""}, "invalid_request"),
        ({"redirect_uri": REDIRECT_URI + "/"}, "invalid_grant"),
        ({"client_secret": "wrong"}, "invalid_client"),
        ({"client_secret": ""}, "invalid_client"),
        ({"code": "made-up"}, "invalid_grant"),
        ({"grant_type": "password"}, "unsupported_grant_type"),
    ],
)
def test_a_wrong_token_request_is_refused_and_does_not_use_up_the_code(app, ada, changes, error):
    login = app.login(ada)
    assert redeem(login, **changes).json()["error"] == error
    assert "id_token" in redeem(login).json()


def test_a_code_is_of_no_use_to_another_application(app, ada):
    other = App("Other").client
    refused = redeem(app.login(ada), client_id=other.client_id, client_secret=other.secret)
    assert refused.json()["error"] == "invalid_grant"


def test_a_replayed_code_is_refused_and_ends_the_token_that_it_gave(app, ada):
    login = app.login(ada)
    access_token = redeem(login).json()["access_token"]
    assert redeem(login).json()["error"] == "invalid_grant"
    assert userinfo(app, access_token).status_code == 401


def test_a_code_raced_by_eight_callers_is_redeemed_once(app, ada):
    login = app.login(ada)
    assert sorted(at_once(8, lambda _: redeem(login).status_code)) == [200] + [400] * 7


def test_a_code_expires_and_is_purged(app, ada, wait):
    login = app.login(ada)
    wait(seconds=61)
    assert redeem(login).json()["error"] == "invalid_grant"
    wait(hours=2)
    outbox.run_chores()
    assert not Authorization.objects.exists()


def test_basic_authentication_takes_a_form_encoded_secret(app, ada):
    app.row.secret_sha256 = sha256_hex("a/b=c+d%")
    app.row.save()
    basic = base64.b64encode(f"{app.row.client_id}:{quote_plus('a/b=c+d%')}".encode()).decode()
    answer = redeem(app.login(ada), client_secret="", headers={"Authorization": f"Basic {basic}"})
    assert "id_token" in answer.json()


def test_pkce_can_be_waived_only_for_an_application_with_a_secret(ada):
    without = {"code_challenge": "", "code_challenge_method": ""}
    assert App().login(ada, **without).answer["error"] == "invalid_request"
    public = App(public=True, requires_pkce=False)
    assert public.login(ada, **without).answer["error"] == "invalid_request"
    assert public.login(ada).claims["aud"] == public.row.client_id
    waived = App(requires_pkce=False).login(ada, **without)
    assert "id_token" in redeem(waived, code_verifier="").json()


@pytest.mark.parametrize(
    ("parameters", "error"),
    [
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"scope": "profile"}, "invalid_scope"),
        ({"max_age": "-1"}, "invalid_request"),
        ({"prompt": "none login"}, "invalid_request"),
        ({"request_uri": "https://app.example/r"}, "request_uri_not_supported"),
    ],
)
def test_a_wrong_authorization_request_is_answered_at_the_application(app, parameters, error):
    assert app.login(new_visitor(), **parameters).answer["error"] == error


@pytest.mark.parametrize(
    "parameters",
    [
        {"redirect_uri": "https://app.example/callback/../other"},
        {"redirect_uri": ""},
        {"client_id": "unknown"},
        {"state": "x" * 9000},
    ],
)
def test_a_request_with_no_safe_way_back_gets_a_page_and_never_a_redirect(app, ada, parameters):
    app.login(ada, **parameters)
    assert ada.response.status_code == 400
    assert "sign-in request is" in ada.text


_NAMES = "scope nonce prompt max_age acr_values id_token_hint claims code_challenge response_type"


@hypothesis_settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.sampled_from(_NAMES.split()), st.text(max_size=40), max_size=3))
def test_no_parameter_value_breaks_the_authorization_endpoint(app, ada, parameters):
    app.login(ada, **parameters)
    assert ada.response.status_code < 500


@pytest.mark.parametrize("parameter", ["charset=utf-7", "charset=hex", "x*=bogus''%41"])
def test_a_content_type_that_names_an_odd_codec_is_refused(app, parameter):
    kind = {"Content-Type": f"application/x-www-form-urlencoded; {parameter}"}
    assert app.client.http.get("/oidc/authorize?client_id=%2B2AA-", headers=kind).status_code == 415


@pytest.mark.parametrize("path", ["/oidc/token", "/oidc/userinfo", "/oidc/authorize"])
def test_an_odd_codec_inside_a_multipart_body_is_refused(app, path):
    body = b"--x\r\nContent-Disposition: form-data; name*=bogus''%41\r\n\r\na\r\n--x--\r\n"
    kind = {"Content-Type": "multipart/form-data; boundary=x"}
    assert app.client.http.post(path, content=body, headers=kind).status_code < 500


def test_a_request_by_post_works_without_a_csrf_token(app, ada):
    attempt = Attempt()
    parameters = httpx.URL(app.client.authorization_url(attempt)).params
    ada.open("/oidc/authorize", dict(parameters))
    assert Login(app.client, attempt, ada).claims["email"] == EMAIL


def test_prompt_none_never_shows_a_page(app, ada):
    assert app.login(new_visitor(), prompt="none").answer["error"] == "login_required"
    assert app.login(ada, prompt="none").claims["email"] == EMAIL
    assert app.voice_login(ada, prompt="none").answer["error"] == "interaction_required"
    assert not LoginRequest.objects.exists()


def test_prompt_login_asks_again_even_within_the_same_second(app, ada, wait):
    before = app.login(ada).claims["auth_time"]
    login = app.login(ada, prompt="login")
    assert "Confirm that it is you" in ada.text
    wait(seconds=5)
    ada.press("Confirm", password=PASSWORD)
    assert login.claims["auth_time"] >= before + 5


def test_max_age_asks_again_only_of_an_older_sign_in(app, ada, wait):
    before = app.login(ada).claims["auth_time"]
    wait(seconds=100)
    assert app.login(ada, max_age="10000").claims["auth_time"] == before
    assert app.login(ada, max_age="50", prompt="none").answer["error"] == "login_required"
    login = app.login(ada, max_age="50")
    ada.press("Confirm", password=PASSWORD)
    assert login.claims["auth_time"] >= before + 100


def test_a_sign_in_elsewhere_does_not_refresh_this_browsers_auth_time(app, ada, wait):
    before = app.login(ada).claims["auth_time"]
    wait(minutes=5)
    assert app.login(sign_in()).claims["auth_time"] >= before + 300
    assert app.login(ada).claims["auth_time"] == before


def test_a_hint_that_names_someone_else_never_yields_this_persons_token(app, ada, wait):
    bobs_token = redeem(app.login(sign_up("bob@example.com"))).json()["id_token"]
    assert (
        app.login(ada, prompt="none", id_token_hint=bobs_token).answer["error"] == "login_required"
    )
    wait(seconds=5)
    login = app.login(ada, id_token_hint=bobs_token)
    ada.press("Use another account")
    ada.press("Sign in", login="bob@example.com", password=PASSWORD)
    assert login.claims["email"] == "bob@example.com"


@pytest.mark.parametrize("prompt", ["consent", "select_account"])
def test_a_prompt_to_confirm_shows_what_is_shared_and_can_be_refused(app, ada, prompt):
    login = app.login(ada, prompt=prompt)
    assert "your e-mail address" in ada.text
    ada.press("Continue")
    assert login.claims["email"] == EMAIL

    login = app.login(ada, prompt=prompt)
    ada.press("Go back to Acme")
    assert login.answer["error"] == "access_denied"


def test_two_tabs_log_in_to_two_applications_and_one_may_expire(app, ada, wait):
    first = new_visitor()
    second, third = another_tab(first), another_tab(first)
    app.login(third)
    wait(minutes=20)
    one, two = app.login(first), App("Other").login(second)
    wait(minutes=20)
    outbox.run_chores()

    second.press("Sign in", login=EMAIL, password=PASSWORD)
    assert two.claims["email"] == EMAIL
    first.press("Sign in", login=EMAIL, password=PASSWORD)
    assert one.claims["email"] == EMAIL
    third.open(str(third.response.url))
    assert "has finished or expired" in third.text


def test_a_deactivated_person_gets_no_token(app, ada):
    access_token = redeem(app.login(ada)).json()["access_token"]
    login = app.login(ada)
    Person.objects.update(is_active=False)
    assert redeem(login).json()["error"] == "invalid_grant"
    assert userinfo(app, access_token).status_code == 401
    assert app.login(ada, prompt="none").answer["error"] == "login_required"
