"""Whoever steals a password must not be able to replace the voice, or walk around it."""

import pytest
from allauth.mfa.models import Authenticator
from django.utils import timezone

from bca.log.models import Record
from bca.services.directory import default_service_id
from bca.services.manifests import revoke_service
from common import outbox
from common.models import Job
from idp.accounts.models import Person
from idp.voice.models import Enrolment, VoiceHistory, VoiceUse
from idp.voice.waiting import approve_as_operator
from sayso.mail.mailbox import read_mailbox
from sayso.setup import provision
from tests.support.journeys import (
    acr,
    add_passkey,
    add_totp,
    enrol,
    other_voice,
    own_voice,
    reset_password,
    sign_in,
    sign_up,
)
from verifier import direct
from verifier.models import StoredVoiceprint


def erase(visitor):
    visitor.open("/portal/voice/erase")
    visitor.press("Erase my voice")


def subjects():
    outbox.run_due_jobs()
    return [mail["Subject"] for mail in read_mailbox()]


def test_erasure_removes_the_voiceprint_and_every_consent_and_is_mailed(app, at_check, ada):
    erase(ada)
    assert {"Your voice has been enrolled", "Your voiceprint has been erased"} <= set(subjects())
    assert not StoredVoiceprint.objects.exists()
    ada.open("/portal/")
    assert "Sayso Erasure Sayso verifier Done" in ada.text
    app.voice_login(ada)
    assert "For how long" in ada.text


def test_erasure_needs_no_valid_manifest(at_check, wait):
    revoke_service(default_service_id(), officer="test", now=timezone.now())
    wait(days=100)
    erase(sign_in())
    outbox.run_chores()
    outbox.run_due_jobs()
    assert not StoredVoiceprint.objects.exists()


def test_erasure_is_retried_until_the_receipt_arrives_and_spares_a_newer_voiceprint(
    app, at_check, ada, wait, monkeypatch
):
    def unreachable(token, *, now):
        raise ConnectionError

    with monkeypatch.context() as outage:
        outage.setattr(direct, "erase", unreachable)
        erase(ada)
        outbox.run_due_jobs()
        assert VoiceUse.objects.get(category="erase").outcome == ""
        enrol(app, ada)
    wait(minutes=2)
    outbox.run_due_jobs()
    assert VoiceUse.objects.get(category="erase").outcome == "accept"
    assert StoredVoiceprint.objects.get().name == Enrolment.objects.get().voiceprint
    assert not Job.objects.exists()


def test_an_unused_voiceprint_is_erased_when_the_consent_said(app, at_check, wait):
    wait(days=1000)
    outbox.run_chores()
    visitor = sign_in()
    app.voice_login(visitor)
    visitor.press("I agree")  # The application's consent has expired, but not the voiceprint.
    assert visitor.read_aloud(own_voice)["outcome"] == "accept"
    for days, kept in [(1094, True), (2, False)]:
        wait(days=days)
        outbox.run_chores()
        outbox.run_due_jobs()
        assert StoredVoiceprint.objects.exists() == kept


def test_after_erasure_a_new_voice_waits_72_hours_and_the_attempts_stand(app, at_check, ada, wait):
    ada.read_aloud(other_voice)
    erase(ada)
    enrol(app, ada)
    assert "Your new voice is not in use yet" in ada.text
    assert VoiceHistory.objects.get().failures == 1
    for hours, heading in [(71, "not in use yet"), (2, "Confirm with your voice")]:
        wait(hours=hours)
        visitor = sign_in()
        app.voice_login(visitor)
        assert heading in visitor.text


def test_the_old_voice_must_vouch_for_its_replacement_which_then_counts_at_once(app, at_check, ada):
    ada.open("/portal/")
    ada.press("Enrol again")
    assert ada.read_aloud(other_voice)["stage"] == "check"
    assert ada.read_aloud(own_voice)["stage"] == "enrol"
    assert ada.read_aloud(other_voice)["stage"] == "done"
    outbox.run_due_jobs()
    assert StoredVoiceprint.objects.get().name == Enrolment.objects.get().voiceprint
    app.voice_login(ada)
    assert ada.read_aloud(own_voice)["outcome"] == "reject"
    assert ada.read_aloud(other_voice)["outcome"] == "accept"


def test_a_voiceprint_of_another_model_is_never_scored_and_its_owner_is_told_why(
    app, at_check, ada
):
    Enrolment.objects.update(model_id="an earlier model")
    app.voice_login(ada)
    assert "Enrol your voice again" in ada.text
    assert "has changed how it compares voices" in ada.text
    assert ada.read_aloud(own_voice)["stage"] == "waiting"
    outbox.run_due_jobs()
    assert StoredVoiceprint.objects.get().name == Enrolment.objects.get().voiceprint

    approve_as_operator(Person.objects.get(), now=timezone.now())
    app.voice_login(ada)
    assert ada.read_aloud(own_voice)["outcome"] == "accept"


def test_set_up_tells_the_operator_of_voiceprints_of_another_model(at_check):
    def said():
        lines = []
        provision(engine=None, lift_revocation=False, say=lines.append)
        return "\n".join(lines)

    assert "enrol again" not in said()
    Enrolment.objects.update(model_id="an earlier model")
    assert "earlier model: 1. Their owners will be asked to enrol again" in said()


def by_waiting(visitor, wait):
    wait(hours=73)


def by_voice(visitor, wait):
    visitor.open("/accounts/2fa/")
    visitor.press("Confirm with my voice")
    assert visitor.read_aloud(other_voice)["outcome"] == "reject"
    assert visitor.read_aloud(own_voice)["outcome"] == "accept"


def by_an_officer(visitor, wait):
    officer = sign_up("officer@example.com")
    Person.objects.get(email="officer@example.com").roles.create(role="officer")
    officer.open("/console/")
    officer.press("Approve passkey")
    assert "passkey.approved" in Record.objects.latest("id").body


def by_the_operator(visitor, wait):
    assert approve_as_operator(Person.objects.get(), now=timezone.now()) == 1


@pytest.mark.parametrize("end_the_wait", [by_waiting, by_voice, by_an_officer, by_the_operator])
def test_a_passkey_added_after_enrolment_counts_only_once_its_wait_ends(
    app, at_check, ada, wait, end_the_wait
):
    passkey = add_passkey(ada)
    app.voice_login(ada)
    ada.press("Use a passkey instead")
    assert "Your passkey is too new" in ada.text
    assert app.login(ada, acr_values=acr("passkey", "mfa")).claims["acr"] == acr("mfa")

    end_the_wait(ada, wait)
    visitor = sign_in()
    passkey.use(visitor)
    login = app.voice_login(visitor)
    visitor.press("Use a passkey instead")
    passkey.use(visitor)
    assert login.claims["acr"] == acr("passkey")


def test_a_voice_login_does_not_approve_a_passkey_that_a_thief_added(app, at_check, ada):
    add_passkey(ada)
    app.voice_login(ada)
    ada.read_aloud(own_voice)
    ada.open("/accounts/2fa/")
    assert "Waiting" in ada.text


def test_an_officer_undoes_a_thiefs_passkey_and_the_owner_gets_back_in(app, at_check, ada):
    thief = sign_in()
    add_passkey(thief)
    add_totp(thief)
    officer = sign_up("officer@example.com")
    Person.objects.get(email="officer@example.com").roles.create(role="officer")
    officer.open("/console/")
    officer.press("Refuse")
    officer.press("Secure the account")

    assert not Authenticator.objects.exists()
    assert app.login(thief, prompt="none").answer["error"] == "login_required"
    assert "not correct" in sign_in().text
    assert "Your account has been secured" in subjects()
    reset_password("a new and private password")
    owner = sign_in(password="a new and private password")
    login = app.voice_login(owner)
    owner.read_aloud(own_voice)
    assert login.claims["acr"] == acr("voice")


def test_an_officer_cannot_approve_their_own_factor(app, at_check, ada):
    Person.objects.get().roles.create(role="officer")
    erase(ada)
    enrol(app, ada)
    ada.open("/console/")
    ada.press("Approve voice")
    assert "Another officer must approve" in ada.text
    assert Enrolment.objects.get().counts_from > timezone.now()
