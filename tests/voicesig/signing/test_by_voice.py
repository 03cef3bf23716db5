import json
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.utils import timezone

from bca.log.models import Record
from bca.services.directory import default_service_id
from bca.services.manifests import revoke_service
from common import outbox
from idp.voice.erasure import erase_voice
from idp.voice.models import VoiceHistory
from sayso.mail.mailbox import text_of
from tests.support import journeys
from tests.support.signing import ADA, BEN, PHRASES, SAM, Participant, mail_to, sent, verified
from verifier.models import HeldEvidence
from voicesig.evidence import store
from voicesig.evidence.dispute import dispute_key_file
from voicesig.signing.models import Signature

pytestmark = pytest.mark.usefixtures("instance")


def file_names(request):
    return sorted(name.partition("-")[0] for name in request.files.values_list("name", flat=True))


def test_two_people_sign_in_order_and_everyone_gets_a_document_that_verifies():
    request = sent(ADA, BEN, copies=["cat@example.com"], in_order=True, voice_required=True)
    ada, ben = Participant(ADA), Participant(BEN, voice=journeys.other_voice, passkey=True)
    assert ben.open(request).status_code == 404
    assert not mail_to(BEN, "asks you to sign")

    for signer in (ada, ben):
        signer.reach_statement(request)
        assert signer.read_real_statement() == "accept"
        signer.confirm()
        signer.sign()

    request.refresh_from_db()
    report = verified(request, key=dispute_key_file().read_bytes())
    assert report.status == "valid", report
    assert [each.signer.email for each in report.signatures] == [ADA, BEN]
    for signature in report.signatures:
        heard = signature.hearing
        assert (heard.words, heard.speaker, heard.fresh_words) == (True, True, True)
        assert "15,000" in " ".join(heard.phrases)
    for address in (SAM, ADA, BEN, "cat@example.com"):
        (mail,) = mail_to(address, "Completed")
        assert [part.get_content()[:4] for part in mail.iter_attachments()] == [b"%PDF"] * 2
        assert request.get_absolute_url() in text_of(mail)
    assert not HeldEvidence.objects.exists()
    ada.visitor.open("/portal/")
    assert "Sam Sender: “Consulting Agreement” Signature" in ada.visitor.text
    log = " ".join(Record.objects.values_list("body", flat=True))
    assert not any(private in log for private in (ADA, "Consulting", "15,000"))


def test_a_wrong_amount_names_its_phrase_and_another_voice_is_refused():
    request, ada = sent(ADA), Participant(ADA)
    ada.reach_statement(request)

    misread = ada.read_statement(lambda text: ada.voice(text.replace("fifteen", "fifty")))
    assert (misread["outcome"], misread["missed_phrases"]) == ("cannot_tell", [1])
    assert VoiceHistory.objects.get().failures == 0
    assert ada.read_statement(journeys.other_voice)["outcome"] == "reject"
    assert VoiceHistory.objects.get().failures == 1

    assert file_names(request) == ["document"]
    ada.open(request)
    assert ada.send(f"{request.get_absolute_url()}sign/prepare", {}).status_code == 403


def test_the_factor_must_come_after_the_statement():
    request, ada = sent(ADA), Participant(ADA)
    ada.reach_statement(request)
    ada.read_statement()
    refused = ada.send(f"{request.get_absolute_url()}sign/prepare", {})
    assert refused.json()["error"] == "confirm_first"


def test_a_password_does_not_confirm_for_an_account_with_a_passkey():
    request, ada = sent(ADA), Participant(ADA, passkey=True)
    ada.reach_statement(request)
    ada.read_statement()
    ada.visitor.open(f"/accounts/reauthenticate/?next={request.get_absolute_url()}sign")
    ada.visitor.press("Confirm", password=journeys.PASSWORD)
    assert ada.prepare().json()["error"] == "confirm_first"


def test_the_date_is_the_signers_and_midnight_does_not_change_it():
    tomorrow = timezone.now().date() + timedelta(days=1)
    late = datetime(tomorrow.year, tomorrow.month, tomorrow.day, 4, 59, tzinfo=UTC)
    with time_machine.travel(late) as clock:
        request, ada = sent(ADA), Participant(ADA)
        ada.reach_statement(request, utc_offset_minutes=-300)
        tickets = [ada.visitor.ask_for_ticket().json()]
        clock.shift(timedelta(minutes=2))
        tickets.append(ada.visitor.ask_for_ticket().json())
    there = tomorrow - timedelta(days=1)
    for ticket in tickets:
        assert f"{there.day} {there:%B %Y}" in " ".join(ticket["phrases"])
    assert tickets[0]["phrases"] != tickets[1]["phrases"]  # The fresh words do change.


def test_whoever_loses_the_race_signs_again_without_recording_again():
    request, ada, ben = sent(ADA, BEN), Participant(ADA), Participant(BEN, passkey=True)
    ada.get_ready(request)
    stale = ada.prepare()
    ben.sign_document(request, by_voice=False)

    assert ada.submit(stale).json()["error"] == "revision_moved"
    ada.sign()

    request.refresh_from_db()
    report = verified(request)
    assert (report.status, [each.by_voice for each in report.signatures]) == (
        "valid",
        [False, True],
    )
    assert ada.person.voice_uses.filter(category="seal").count() == 1


@pytest.mark.parametrize("what", ["withdraws", "erases", "revoked", "walks away"])
def test_a_recording_that_cannot_become_a_signature_is_deleted(what, wait):
    request, ada = sent(ADA), Participant(ADA)
    ada.get_ready(request)
    prepared = ada.prepare()
    assert file_names(request) == ["document", "evidence", "model"]

    if what == "withdraws":
        portal = journeys.another_tab(ada.visitor)
        portal.open("/portal/")
        portal.press("Withdraw consent for signing")
    elif what == "erases":
        erase_voice(ada.person, now=timezone.now())
    elif what == "revoked":
        revoke_service(default_service_id(), officer="test", now=timezone.now())
    else:
        wait(minutes=61)

    assert ada.submit(prepared).json()["error"] == "cannot_sign"
    outbox.run_chores()
    assert file_names(request) == ["document"]


def test_consent_withdrawn_between_ticket_and_verdict_keeps_no_audio(settings):
    request, ada = sent(ADA), Participant(ADA)
    ada.reach_statement(request)
    (settings.HOME_FOLDER / "prompts.json").write_text(json.dumps(PHRASES))
    ticket = ada.visitor.ask_for_ticket().json()
    ada.visitor.upload(ticket, [ada.voice(ticket["prompts"][0])]).raise_for_status()
    assert HeldEvidence.objects.exists()

    ada.person.consents.filter(purpose="sign").update(withdrawn_at=timezone.now())

    assert ada.visitor.ask_for_outcome(ticket).json()["outcome"] == "aborted"
    outbox.run_due_jobs()
    assert (file_names(request), HeldEvidence.objects.exists()) == (["document"], False)


def test_erasure_deletes_the_model_and_revokes_the_certificate_but_the_signature_stands(wait):
    request, ada = sent(ADA), Participant(ADA)
    ada.sign_document(request)
    wait(minutes=1)

    erase_voice(ada.person, now=timezone.now())

    signature = Signature.objects.get()
    assert signature.certificate.revoked_at
    assert store.model_of(signature) is None
    assert store.evidence_of(signature)["ciphertext"]
    assert verified(request).status == "valid"
