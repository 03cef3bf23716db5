import json

import pytest
from django.utils import timezone

from bca.audit.uses import Breach, review
from bca.log.export import entries
from bca.log.models import Record
from bca.protocol.manifest import ServiceDescription
from bca.protocol.messages import Ticket
from bca.protocol.signing import read_unverified
from bca.services.directory import default_service_id
from common import outbox
from idp.voice.models import VoiceUse
from idp.voice.waiting import refuse_new_factors
from tests.idp.portal.people import (
    assert_the_log_holds,
    bodies,
    download,
    mails,
    person,
    post,
)
from tests.support.journeys import add_passkey, another_tab, own_voice
from verifier.models import LoginCopy, StoredVoiceprint


def turn_on(visitor, query=""):
    visitor.open(f"/portal/voice/adapt/{default_service_id()}{query}")
    visitor.press("Turn on adaptation")


def turn_off(visitor):
    visitor.open("/portal/")
    visitor.press("Turn off")


def log_in(app, visitor):
    app.voice_login(visitor)
    assert visitor.read_aloud(own_voice)["outcome"] == "accept"
    return VoiceUse.objects.latest("requested_at")


def next_ticket(visitor):
    return read_unverified(visitor.ask_for_ticket().json()["ticket"], Ticket)


@pytest.fixture
def adapted_use(app, ada, at_check):
    turn_on(ada)
    use = log_in(app, ada)
    assert use.adapted
    assert LoginCopy.objects.exists()
    return use


def test_it_is_offered_after_enrolling_and_is_off_until_chosen(app, ada, at_check):
    assert "let your voiceprint follow yours" in ada.text
    step = ada.response.url.path
    assert next_ticket(ada).login_copy is None

    turn_on(ada, f"?next={step}")
    assert ada.response.url.path == step
    assert "let your voiceprint follow yours" not in ada.text
    assert next_ticket(ada).login_copy
    assert mails("adaptation is on")


def test_each_adaptation_is_shown_logged_and_downloaded(ada, adapted_use):
    ada.open("/portal/")
    assert "1 sign-in has changed it" in ada.text
    assert "Your login copy was adapted" in ada.text
    consent = person().consents.get(purpose="adapt")
    assert bodies("use.requested")[-1]["adaptation"] == str(consent.id)
    assert bodies("use.concluded")[-1]["adapted"]

    files = download(ada)
    (copy,) = json.loads(files["voice.json"])["login_copies"]
    assert [each["id"] for each in copy["adapted_by"]] == [adapted_use.id]
    assert consent.terms in [each["terms"] for each in json.loads(files["consents.json"])]
    assert_the_log_holds()

    without = Record.objects.exclude(type="consent.given", about=str(consent.id)).order_by("index")
    faults = {use.id: use.faults for use in review(entries(without)) if use.faults}
    assert faults == {adapted_use.id: (Breach.NO_CONSENT_TO_ADAPT,)}


def test_turning_it_off_ends_the_copy_even_before_the_verifier_hears(app, ada, adapted_use):
    turn_off(ada)
    assert not log_in(app, ada).login_copy
    turn_on(ada)
    assert log_in(app, ada).login_copy not in ("", adapted_use.login_copy)

    outbox.run_due_jobs()
    assert [each.revision for each in LoginCopy.objects.all()] == [1]
    assert not LoginCopy.objects.filter(name=adapted_use.login_copy).exists()
    ada.open("/portal/")
    assert "Erasure of the login copy" in ada.text
    assert_the_log_holds()


def test_turning_it_off_closes_a_ticket_that_names_the_copy(app, ada, adapted_use):
    app.voice_login(ada)
    ticket = ada.ask_for_ticket().json()
    turn_off(another_tab(ada))
    assert ada.upload(ticket, [own_voice(ticket["prompts"][0])]).status_code == 409
    assert LoginCopy.objects.get().revision == 1
    assert ada.read_aloud(own_voice)["outcome"] == "accept"


def test_reporting_a_use_turns_it_off_and_keeps_the_enrolment(ada, adapted_use):
    ada.open(f"/portal/activity/{adapted_use.id}/report")
    ada.press("Freeze my voice")
    outbox.run_due_jobs()
    assert (LoginCopy.objects.count(), StoredVoiceprint.objects.count()) == (0, 1)
    assert not person().consents.get(purpose="adapt").stands(timezone.now())


def test_refusing_a_thiefs_passkey_turns_it_off_too(ada, adapted_use):
    add_passkey(ada)
    refuse_new_factors(person(), by=None, now=timezone.now())
    outbox.run_due_jobs()
    assert (LoginCopy.objects.count(), StoredVoiceprint.objects.count()) == (0, 1)
    assert not person().consents.get(purpose="adapt").stands(timezone.now())


def test_erasing_the_voice_takes_the_copy_and_the_consent(ada, adapted_use):
    ada.open("/portal/voice/erase")
    ada.press("Erase my voice")
    outbox.run_due_jobs()
    assert not LoginCopy.objects.exists()
    assert not person().consents.get(purpose="adapt").stands(timezone.now())
    assert post(ada, f"/portal/voice/adapt/{default_service_id()}").status_code == 409


def test_enrolling_again_is_vouched_for_by_the_enrolment_and_starts_afresh(app, ada, adapted_use):
    ada.open("/portal/")
    ada.press("Enrol again")
    assert next_ticket(ada).login_copy is None
    for _ in ("check", "enrolment"):
        assert ada.read_aloud(own_voice)["outcome"] == "accept"
    outbox.run_due_jobs()
    assert not LoginCopy.objects.exists()
    assert log_in(app, ada).login_copy not in ("", adapted_use.login_copy)


def test_turning_it_on_needs_the_terms_and_a_fresh_sign_in_but_off_does_not(ada, at_check, wait):
    address = f"/portal/voice/adapt/{default_service_id()}"
    post(ada, address, agreed_to="other terms")
    assert not person().consents.filter(purpose="adapt").exists()
    turn_on(ada, "?next=//elsewhere.example/")
    assert ada.response.url.path == "/portal/"

    wait(minutes=11)
    turn_off(ada)
    assert "Adaptation is off" in ada.text
    assert "reauthenticate" in post(ada, address).url.path


def test_a_verifier_that_cannot_adapt_is_never_asked_to(ada, at_check, monkeypatch):
    tab = another_tab(ada)
    turn_on(tab)
    monkeypatch.setattr(ServiceDescription, "adapts", False)
    assert next_ticket(ada).login_copy is None
    turn_off(tab)
    assert "Adaptation at" not in tab.text
    assert "Turn on" not in tab.text
    assert post(tab, f"/portal/voice/adapt/{default_service_id()}").status_code == 409
