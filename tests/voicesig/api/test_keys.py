import re
import uuid

import pytest
from django.db import connection
from django.utils import timezone

from idp.accounts.models import Person
from tests.support import journeys
from tests.support.threads import at_once
from tests.voicesig.api.provider import Provider, mail_to, person, refusal
from voicesig.api.keys import credentials, limits
from voicesig.api.models import ApiKey, Scope


def test_a_key_is_shown_once_announced_by_mail_and_can_be_revoked(ada):
    ada.open("/api/keys/")
    ada.press("Create key", name="Billing <b>", scopes=["requests:read"])
    api = Provider(token=re.search(r"sayso_\w{64}", ada.text)[0])
    assert api.get("requests").status_code == 200
    assert refusal(api.post("requests", {})) == (403, "missing_scope")

    ada.press("Done")
    assert "Billing <b> requests:read" in ada.text
    assert "Last used" in ada.text
    assert api.token not in ada.response.text
    assert api.token[6:-4] not in "".join(connection.connection.iterdump())

    ada.press("Revoke")
    assert refusal(api.get("requests")) == (401, "unauthenticated")
    told = set(mail_to(journeys.EMAIL))
    assert {"An API key was added to your account", "An API key was revoked"} <= told


def test_a_key_needs_a_name_and_a_scope(ada):
    ada.open("/api/keys/")
    ada.press("Create key", name="Billing", scopes=[])
    assert "Choose at least one." in ada.text
    ada.press("Create key", name="", scopes=["requests:read"])
    assert not ApiKey.objects.exists()


def test_a_key_is_made_only_after_a_fresh_sign_in(ada, wait):
    ada.open("/api/keys/")
    wait(minutes=11)
    ada.press("Create key", name="Billing", scopes=["requests:read"])
    assert "reauthenticate" in ada.response.url.path
    assert not ApiKey.objects.exists()


def test_nobody_revokes_the_key_of_another(ada, api):
    ada.open("/api/keys/")
    form = {"csrfmiddlewaretoken": ada.http.cookies["sayso_csrf"]}
    ada.open(f"/api/keys/{ApiKey.objects.get().pk}/revoke", form)
    assert ada.response.status_code == 404
    assert api.get("requests").status_code == 200


def test_a_session_does_not_authenticate_the_api_nor_a_key_the_pages(ada, api):
    response = ada.http.get("/api/v1/requests")
    assert refusal(response) == (401, "unauthenticated")
    assert response.headers["WWW-Authenticate"] == "Bearer"
    page = api.get("http://localhost:8000/api/keys/")
    assert page.headers["Location"].startswith("/accounts/login/")


def test_the_keys_of_a_closed_account_stop_working(api):
    Person.objects.update(is_active=False)
    assert refusal(api.get("requests")) == (401, "unauthenticated")


def operations(api):
    schema = api.get("http://localhost:8000/api/schema").json()
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), path.removeprefix("/api/v1/"), operation["security"][0]["apiKey"]


def test_every_operation_needs_a_key_with_the_scope_that_the_schema_names(owner, api):
    without = {scope: Provider(owner, set(Scope.values) - {scope}) for scope in Scope.values}
    for method, path, [scope] in operations(api):
        path = path.format(request_id=uuid.uuid4(), party_id=uuid.uuid4())
        assert refusal(Provider(token="sayso_0").call(method, path)) == (401, "unauthenticated")
        assert refusal(without[scope].call(method, path)) == (403, "missing_scope")
        assert (scope == Scope.DOWNLOAD) == path.endswith((".pdf", ".zip"))
        assert (scope == Scope.WRITE) == (method != "GET")


def test_a_key_reaches_nothing_that_another_sent_not_even_to_its_owner(ada, api):
    sent = api.create()
    signers_own = Provider(Person.objects.get(email=journeys.EMAIL))
    assert signers_own.get("requests").json()["results"] == []
    for method, path, _ in operations(api):
        if "{request_id}" in path:
            path = path.format(request_id=sent["id"], party_id=sent["signers"][0]["id"])
            assert refusal(signers_own.call(method, path)) == (404, "no_such_request"), path


def test_a_person_has_only_so_many_keys(owner):
    for _ in range(credentials.MAX_KEYS):
        Provider(owner)
    with pytest.raises(credentials.TooManyError):
        Provider(owner)


def test_the_rate_limit_counts_parallel_calls_over_all_of_a_persons_keys(owner, wait):
    keys, now = [Provider(owner), Provider(owner)], timezone.now()
    limits.count(owner, limits.CALLS, now=now)
    limits.Usage.objects.update(count=limits.CALLS.per_minute - 5)
    answers = at_once(8, lambda n: keys[n % 2].get("requests"))
    assert sorted(each.status_code for each in answers) == [200] * 5 + [429] * 3
    assert Provider(person("other@example.com")).get("requests").status_code == 200

    refused = keys[0].get("requests")
    assert refusal(refused) == (429, "rate_limited")
    wait(seconds=int(refused.headers["Retry-After"]))
    assert keys[0].get("requests").status_code == 200
