"""A step that is overtaken by a hold, the end of consent, or a verifier that never decides."""

import pytest
from django.utils import timezone

from bca.protocol.errors import OverloadedError, VerdictPendingError
from bca.services.directory import default_service_id, listing_of
from bca.services.health import note_unreachable
from common import outbox
from idp.accounts.models import Person
from idp.consent.models import Consent
from idp.controls import pausing
from idp.controls.models import Controls
from idp.voice.models import VoiceHistory, VoiceUse
from tests.support.journeys import acr, own_voice
from tests.support.signing import ADA, Participant, sent
from verifier import direct


def hold(field):
    person = Person.objects.get(email=ADA)
    Controls.objects.update_or_create(person=person, defaults={field: timezone.now()})


def pause():
    hold("paused_at")


def pause_and_resume():
    for change in (pausing.pause, pausing.resume):
        change(Person.objects.get(email=ADA), now=timezone.now())


def freeze():
    hold("frozen_at")


def expire():
    Consent.objects.exclude(purpose="account").update(expires_at=timezone.now())


def record(visitor):
    ticket = visitor.ask_for_ticket().json()
    visitor.upload(ticket, [own_voice(ticket["prompts"][0])]).raise_for_status()
    return ticket


def refusing(error):
    def collect(_token, *, now):
        raise error("Not now.")

    return collect


@pytest.mark.parametrize(
    ("interrupt", "reason", "words"),
    [
        (pause, "voice_paused", "You have paused"),
        (freeze, "voice_frozen", "Your voice is frozen"),
        (expire, "consent_expired", "Your consent had expired"),
    ],
)
def test_it_aborts_the_use_and_the_page_says_why(at_check, ada, interrupt, reason, words):
    ticket = record(ada)
    interrupt()
    assert ada.ask_for_outcome(ticket).json()["outcome"] == "aborted"
    assert VoiceUse.objects.get(pk=ticket["use"]).reason == reason
    assert ada.ask_for_ticket().json()["error"] == "step_moved"
    ada.open(str(ada.response.url))
    assert words in ada.text
    assert "Use a passkey instead" in ada.text


@pytest.mark.parametrize("interrupt", [pause, pause_and_resume, expire])
def test_it_voids_an_accept_that_the_application_has_not_had(at_check, ada, interrupt):
    assert ada.ask_for_outcome(record(ada)).json()["outcome"] == "accept"
    interrupt()
    ada.open(str(ada.response.url))
    assert ada.response.url.path.startswith("/voice/")


def test_a_pause_stops_a_sealed_statement_from_becoming_a_signature(instance):
    request, ada = sent(ADA), Participant(ADA)
    ada.get_ready(request)
    prepared = ada.prepare()
    pause()
    assert ada.submit(prepared).json()["error"] == "cannot_sign"


def test_a_later_login_says_that_consent_expired(app, at_check, ada):
    expire()
    app.voice_login(ada)
    assert "Your earlier consent expired on" in ada.text


def test_an_outage_after_the_verdict_takes_nothing_away(at_check, ada):
    assert ada.ask_for_outcome(record(ada)).json()["outcome"] == "accept"
    note_unreachable(default_service_id(), now=timezone.now())
    ada.open(str(ada.response.url))
    assert at_check.claims["acr"] == acr("voice")


def test_overload_ends_the_use_without_being_called_an_outage(at_check, ada, monkeypatch):
    ticket = record(ada)
    with monkeypatch.context() as patch:
        patch.setattr(direct, "collect", refusing(OverloadedError))
        assert ada.ask_for_outcome(ticket).json()["outcome"] == "aborted"
    assert listing_of(default_service_id(), now=timezone.now()).usable
    assert ada.read_aloud(own_voice)["outcome"] == "accept"


def test_a_verdict_that_stays_pending_is_given_up(at_check, ada, monkeypatch, wait):
    ticket = record(ada)
    monkeypatch.setattr(direct, "collect", refusing(VerdictPendingError))
    assert ada.ask_for_outcome(ticket).json()["error"] == "verdict_pending"
    wait(minutes=5)
    outbox.run_chores()
    assert VoiceHistory.objects.get().failures == 0
    assert ada.ask_for_ticket().status_code == 201
