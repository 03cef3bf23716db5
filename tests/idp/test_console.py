import re
import uuid

import pytest
from django.conf import settings
from django.utils import timezone

from bca.services.directory import default_service_id
from bca.services.manifests import issue_manifest, newest_manifest, read_manifest
from idp.accounts.models import Person
from idp.accounts.roles import new_setup_token
from idp.applications.models import Application
from sayso.demo.client import Attempt, Client
from sayso.wsgi import in_process_client
from tests.support.journeys import PASSWORD, REDIRECT_URI, Login, new_visitor, own_voice, sign_up

FORM = {"name": "Acme", "redirect_uris": REDIRECT_URI, "minimum_level": "password"}


@pytest.fixture
def admin(ada):
    ada.open(f"/console/first/{new_setup_token()}")
    ada.press("Become the administrator")
    return ada


def test_the_setup_link_works_once_and_only_the_newest_one(instance):
    older, link = (f"/console/first/{new_setup_token()}" for _ in range(2))
    first, second = new_visitor(), sign_up("eve@example.com")
    first.open(older)
    assert first.response.status_code == 404
    first.open(link)
    second.open(link)
    first.create_account(name="Root", email="root@example.com", password=PASSWORD)
    first.press("Become the administrator")
    assert "Console" in first.text
    second.press("Become the administrator")
    assert second.response.status_code == 404
    assert new_setup_token() is None


@pytest.mark.parametrize(
    ("method", "path", "allowed"),
    [
        ("GET", "/console/", {"administrator", "officer"}),
        ("GET", "/console/applications/new", {"administrator"}),
        ("POST", "/console/applications/1", {"administrator"}),
        ("POST", "/console/voices/1/approve", {"officer"}),
        ("POST", "/console/passkeys/1/approve", {"officer"}),
        ("POST", f"/console/people/{uuid.UUID(int=0)}/refuse", {"officer"}),
        ("POST", "/console/people/identity", {"officer"}),
        ("POST", "/console/roles/", {"administrator"}),
        ("POST", f"/console/roles/{uuid.UUID(int=0)}/officer/remove", {"administrator"}),
    ],
)
def test_each_staff_page_needs_its_role(ada, method, path, allowed):
    person, headers = (
        Person.objects.get(),
        {"X-CSRFToken": ada.http.cookies[settings.CSRF_COOKIE_NAME]},
    )
    for role in ("nobody", "administrator", "officer", "auditor"):
        person.roles.all().delete()
        person.roles.create(role=role)
        status = ada.http.request(method, path, headers=headers).status_code
        assert (status != 403) == (role in allowed)


def test_the_console_says_that_the_builtin_engine_is_in_use(admin):
    assert "uses the builtin voice engine" in admin.text


def test_a_registered_application_signs_in_with_the_settings_shown(admin):
    admin.press("Register an application")
    admin.press("Save", **FORM, new_secret="on")
    client_id, secret = re.search(r"Client id (\S+) Client secret (\S+)", admin.text).groups()
    assert secret not in str(Application.objects.values())

    client = Client(in_process_client(), settings.PUBLIC_URL, client_id, REDIRECT_URI, secret)
    admin.open(client.authorization_url(attempt := Attempt()))
    assert Login(client, attempt, admin).claims["aud"] == client_id


@pytest.mark.parametrize(
    "uri", ["http://app.example/cb", "https://app.example/cb#x", "javascript:alert(1)", "cb"]
)
def test_an_unsafe_redirect_uri_is_refused_by_name(admin, uri):
    admin.press("Register an application")
    admin.press("Save", **FORM | {"redirect_uris": f"{REDIRECT_URI}\n{uri}"})
    assert re.search(rf"{re.escape(uri)} (must use HTTPS|is not a web address)", admin.text)
    assert not Application.objects.filter(name="Acme").exists()


def test_an_administrator_chooses_the_verifiers_and_a_later_edit_keeps_them(admin):
    elsewhere = {"id": "urn:sayso:service:b", "name": "<b>B", "location": "https://b.example/"}
    service = read_manifest(newest_manifest(default_service_id())).service
    issue_manifest(service.model_copy(update=elsewhere), self_certified=False, now=timezone.now())
    admin.press("Register an application")
    admin.press("Save", **FORM, verifiers="urn:sayso:service:unknown")
    assert "not one of the available choices" in admin.text
    admin.press("Save", **FORM, verifiers=elsewhere["id"])
    admin.press("Back to the console")
    admin.press("Edit Acme")
    assert "<b>" not in admin.response.text
    admin.press("Save", **FORM)
    admin.press("Back to the console")
    assert "Voice checks by <b>B." in admin.text


def test_an_officer_revokes_the_verifier_and_its_open_tickets_close(admin, app):
    person = sign_up("bob@example.com")
    app.voice_login(person)
    person.press("I agree")
    ticket = person.ask_for_ticket().json()
    admin.open(f"/bca/services/{default_service_id()}/")
    admin.press("Revoke")
    admin.press("Revoke it")
    admin.open("/console/")
    assert "Revoked" in admin.text
    wavs = [own_voice(prompt) for prompt in ticket["prompts"]]
    assert person.upload(ticket, wavs).json()["error"] == "ticket_spent"
    app.voice_login(admin)
    assert "Voice checks are not available" in admin.text
