"""After erasure nothing holds the voiceprint, and everything else still stands."""

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.utils import timezone

from bca.log.models import Record
from bca.services.directory import default_service_id
from bca.staff import Role
from common import outbox
from common.models import Job
from idp.accounts.models import Person
from idp.controls.deletion import finish_deletions
from idp.controls.hooks import holdings
from idp.voice.erasure import drop_enrolment
from idp.voice.models import Enrolment
from tests.idp.portal.people import (
    assert_the_log_holds,
    bodies,
    delete_account,
    download,
    files_holding,
    is_signed_in,
    mails,
    past_use,
    person,
    tables_holding,
)
from tests.support import journeys, signing
from tests.support.signing import ADA, BEN, SAM, Participant
from verifier.models import StoredVoiceprint
from voicesig.evidence import store
from voicesig.requests.models import SigningRequest
from voicesig.signing.models import Signature


def erase(visitor):
    visitor.open("/portal/voice/erase")
    visitor.press("Erase my voice")


def settle():
    outbox.run_due_jobs()
    finish_deletions(timezone.now())
    outbox.run_due_jobs()


def as_stored(query):
    """A piece of a column's ciphertext, short enough to lie within one page of the file."""
    with connection.cursor() as cursor:
        return bytes(cursor.execute(query).fetchone()[0])[-48:-16]


@pytest.fixture
def signed(instance):
    ada, request = Participant(ADA), signing.sent(ADA)
    ada.sign_document(request)
    outbox.run_due_jobs()
    return ada.visitor, request


@pytest.mark.parametrize("leave", [erase, delete_account])
def test_no_table_or_file_holds_the_voiceprint_and_proofs_and_signatures_stand(signed, leave):
    visitor, request = signed
    in_the_clear = [
        StoredVoiceprint.objects.get().voiceprint,
        store.model_of(Signature.objects.get())["ciphertext"].encode(),
    ]
    on_disk = [
        as_stored("SELECT voiceprint FROM verifier_storedvoiceprint"),
        as_stored("SELECT content FROM voicesig_storedfile WHERE name LIKE 'model-%'"),
    ]
    assert all(map(tables_holding, in_the_clear))
    assert all(files_holding(each, settings.HOME_FOLDER) for each in on_disk)
    assert any("your-recording" in name for name in download(visitor))

    leave(visitor)
    settle()
    assert [tables_holding(each) for each in in_the_clear] == [set(), set()]
    assert [files_holding(each, settings.HOME_FOLDER) for each in on_disk] == [[], []]
    assert store.evidence_of(Signature.objects.get())
    assert_the_log_holds()
    assert signing.verified(request).status == "valid"


def test_the_sealed_copy_of_a_replaced_voiceprint_goes_when_its_term_ends(signed, wait):
    with transaction.atomic():
        drop_enrolment(Enrolment.objects.get(), now=timezone.now())
    for days, is_held in [(3 * 365 - 1, True), (2, False)]:
        outbox.run_due_jobs()
        wait(days=days)
        outbox.run_due_jobs()
        assert bool(store.model_of(Signature.objects.get())) == is_held


def test_deleting_leaves_no_row_and_no_body_and_frees_the_address(app, at_check, ada, wait):
    other_browser, eve = journeys.sign_in(), journeys.sign_up("eve@example.com")
    ada.read_aloud(journeys.own_voice)
    eves = past_use(app, email="eve@example.com")
    traces = [ADA, str(person().pk), person().alias(default_service_id())]
    assert all(tables_holding(each.encode()) for each in traces)

    delete_account(ada, " Ada@Example.com ")
    assert "Your account has been deleted" in ada.text
    assert not any(ADA in str(each.get_decoded()) for each in Session.objects.all())
    assert [is_signed_in(each) for each in (ada, other_browser, eve)] == [False, False, True]
    settle()
    assert [tables_holding(each.encode()) for each in traces] == [set()] * 3
    assert {body["pseudonym"] for body in bodies("use") + bodies("consent")} == {eves.pseudonym}
    assert len(mails("has been deleted")) == 1
    assert not Job.objects.exists()
    assert_the_log_holds()
    wait(minutes=5)  # Codes to one address are rationed.
    assert "never been used" in journeys.sign_up().text


def test_an_enrolment_in_flight_when_the_account_goes_leaves_no_voiceprint(app, ada):
    app.voice_login(ada)
    ada.press("I agree")
    ticket = ada.ask_for_ticket().json()
    ada.upload(ticket, [journeys.own_voice(each) for each in ticket["prompts"]]).raise_for_status()
    assert StoredVoiceprint.objects.exists()
    delete_account(ada)
    assert not Record.objects.exclude(pseudonym="").exists()
    settle()
    assert not StoredVoiceprint.objects.exists()
    assert not Person.objects.exists()
    assert_the_log_holds()


def test_deleting_cancels_what_is_pending_and_a_new_account_inherits_nothing(instance, wait):
    ada, ben = Participant(ADA, passkey=True), Participant(BEN, passkey=True)
    half_signed, awaited = signing.sent(ADA, BEN), signing.sent(ADA)
    own, draft = signing.sent(BEN), signing.new_draft(BEN)
    SigningRequest.objects.filter(pk__in=[own.pk, draft.pk]).update(sender=ada.person)
    ada.sign_document(half_signed, by_voice=False)
    delete_account(ada.visitor)
    settle()
    statuses = dict(SigningRequest.objects.values_list("pk", "status"))
    assert statuses == {half_signed.pk: "open", awaited.pk: "declined", own.pk: "voided"}

    ben.sign_document(half_signed, by_voice=False)
    assert signing.verified(half_signed).status == "valid"
    assert ben.open(half_signed, "bundle").status_code == 200
    assert ben.open(own, "request").status_code == 200
    assert mails("Completed", to=BEN)
    assert not mails("Completed", to=ADA)
    assert not any(mail["To"].endswith(".invalid") for mail in signing.read_mailbox())
    wait(minutes=5)
    newcomer = Participant(ADA)
    assert {newcomer.open(each, "request").status_code for each in (half_signed, awaited)} == {404}


@pytest.mark.parametrize("order", [1, -1], ids=["signer first", "sender first"])
def test_a_document_goes_with_the_last_of_its_parties_and_so_do_their_rows(instance, order):
    sam, ada = journeys.sign_up(SAM), Participant(ADA)
    ada.sign_document(signing.sent(ADA))
    first, last = [(ada.visitor, ADA), (sam, SAM)][::order]
    delete_account(*first)
    settle()
    assert SigningRequest.objects.get().status == "completed"
    delete_account(*last)
    settle()
    assert not {model for each in holdings() for model in each.models if model.objects.exists()}
    assert tables_holding(ADA.encode()) == set()


def test_deleting_needs_the_address_a_fresh_sign_in_and_another_administrator(app, ada, wait):
    past_use(app)
    delete_account(ada, "eve@example.com")
    assert "Nothing has been deleted" in ada.text
    person().roles.create(role=Role.ADMINISTRATOR)
    delete_account(ada)
    assert "last administrator" in ada.text
    assert person().roles.exists()
    assert len(bodies("use")) == 2
    wait(minutes=11)
    ada.open("/portal/data/delete")
    assert "reauthenticate" in ada.response.url.path
