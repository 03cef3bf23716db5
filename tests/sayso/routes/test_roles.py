"""Every route against every role."""

import sys
import uuid
from collections import Counter, defaultdict
from types import ModuleType

import pytest
from allauth.mfa.models import Authenticator
from django.conf import settings as django_settings
from django.urls import resolve

from bca.authority.models import Certificate
from bca.log.models import Record
from bca.log.sequencing import sequence
from idp.accounts.models import Person
from idp.login.models import LoginRequest
from idp.voice.models import Enrolment, VoiceStep
from tests.sayso.routes.audiences import ANYONE, CREDENTIAL, FOR_STAFF, OWNER, SIGNED_IN, STAFF
from tests.sayso.routes.visits import Visits, every_url, routes_in
from tests.support import journeys
from tests.support.signing import Participant, sent

PEOPLE = ("person", *STAFF)
METHODS = ("GET", "POST")
# What any request may write, and what reading the log does.
HOUSEKEEPING = {"django_session", "sayso_cache"}
OF_READING = {
    *("bca_record", "bca_loghead", "bca_tile", "bca_signedcheckpoint"),
    *("bca_tally", "bca_tallyhead"),
}


def test_every_route_says_who_may_use_it():
    names = {route.name for route in routes_in(every_url()["urlpatterns"])}
    listed = Counter([*ANYONE, *CREDENTIAL, *SIGNED_IN, *OWNER, *FOR_STAFF])
    assert names - set(listed) == set(), "add these to audiences.py"
    assert set(listed) - names == set(), "these routes are gone"
    assert [name for name, times in listed.items() if times > 1] == []


def session_of(visitor):
    return visitor.http.cookies[django_settings.SESSION_COOKIE_NAME]


@pytest.fixture
def sessions(instance):
    found = {"anonymous": None}
    for who in PEOPLE:
        found[who] = session_of(journeys.sign_up(f"{who}@example.com"))
        if who in STAFF:
            Person.objects.get(email=f"{who}@example.com").roles.create(role=who)
    return found


@pytest.fixture
def address_of(ada, app, at_check):
    """Fill in a route with things that exist, and belong to none of those who will ask."""
    signer = Participant("sam@example.com")
    signer.visitor.open("/documents/keys/")
    signer.make_key()
    journeys.add_passkey(journeys.another_tab(ada))
    document = sent(journeys.EMAIL)
    person = Person.objects.get(email=journeys.EMAIL)
    use, passkey = person.voice_uses.get(), Authenticator.objects.get(type="webauthn")
    sequence()
    usual = {
        "request_id": document.pk,
        "party_id": document.signers.get().pk,
        "use_id": use.pk,
        "index": Record.objects.filter(about=use.pk).first().index,
        "consent_id": use.consent_id,
        "step_id": VoiceStep.objects.get().pk,
        "login_id": LoginRequest.objects.get().pk,
        "key_id": signer.key_id,
        "passkey_id": passkey.pk,
        "serial": Certificate.objects.get(role="audit_seal").pk,
        "issuer": Certificate.objects.get(role="issuing").pk,
        "manifest_id": use.manifest_id,
        "service_id": use.manifest.service_id,
        "name": "audit-seal",
        "role": "auditor",
        "ending": "csv",
        "number": 1,
    }
    keys = {
        "console:application": app.row.pk,
        "console:approve_voice": Enrolment.objects.get().pk,
        "console:refuse": person.pk,
        "console:remove_role": Person.objects.get(email="auditor@example.com").pk,
        "services:manifest": use.manifest_id,
        "api_send_again": uuid.uuid4(),
    }
    for name in ("service", "inspect", "renew", "suspend", "resume", "revoke"):
        keys[f"services:{name}"] = use.manifest.service_id

    def fill(route):
        own = {"pk": keys.get(route.name, passkey.pk)}
        return route.template % defaultdict(lambda: "unknown", usual | own)

    return fill


def faults_of(name, answers):
    """Yield what is wrong with a route's answers, which are by method and then by who asked."""
    for method, by in answers.items():
        anonymous, person = by["anonymous"], by["person"]
        for who, answer in by.items():
            changed = answer.written - HOUSEKEEPING
            is_turned_away = answer.asks_to_sign_in or answer.status in (400, 401, 403, 404, 405)
            if answer.status >= 500:
                yield method, who, "fails"
            if name in FOR_STAFF and name not in STAFF.get(who, ()):
                is_refused = answer.status in (403, 405) or answer.asks_to_sign_in
                if changed or not is_refused:
                    yield method, who, "is not refused"
            elif name in STAFF["auditor"]:
                if changed - OF_READING or answer.status != {"GET": 200, "POST": 405}[method]:
                    yield method, who, "does more or less than read"
            elif name in FOR_STAFF:
                if answer.status == 403 or answer.asks_to_sign_in:
                    yield method, who, "is refused despite the role"
            elif name in CREDENTIAL:
                if changed or not (answer.status >= 400 or answer.asks_to_sign_in):
                    yield method, who, "needs no credential"
            elif name in OWNER or (name in SIGNED_IN and answer is anonymous):
                if changed or not is_turned_away:
                    yield method, who, "reaches what is not theirs"
            elif name in SIGNED_IN and answer.asks_to_sign_in:
                yield method, who, "is asked to sign in"
            is_as_a_person = (answer.status, answer.written) == (person.status, person.written)
            if name not in FOR_STAFF and who in STAFF and not is_as_a_person:
                yield method, who, "is treated unlike any other person"
        if name in ANYONE and anonymous.status in (401, 403):
            yield method, "anonymous", "is refused"


def test_each_role_reaches_its_own_routes_only_and_an_auditor_changes_nothing(
    sessions, address_of, settings, monkeypatch
):
    urls = ModuleType("every_route")
    urls.__dict__.update(every_url())
    monkeypatch.setitem(sys.modules, "every_route", urls)
    settings.ROOT_URLCONF = "every_route"
    visits, faults = Visits(), []
    for route in routes_in(urls.urlpatterns):
        address = address_of(route)
        resolve(address)  # A 404 must be the view's.
        answers = {
            method: {who: visits.ask(method, address, key) for who, key in sessions.items()}
            for method in METHODS
        }
        faults += [
            f"{method} {address} ({route.name}): {who} {what}. {answers[method][who]}"
            for method, who, what in faults_of(route.name, answers)
        ]
    assert not faults, "\n".join(faults)
