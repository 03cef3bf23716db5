"""Double clicks, races and failures each leave one outcome. A passkey stands in for the voice."""

import base64
from contextlib import suppress

import pytest
from django.utils import timezone
from joserfc.jwk import ECKey

from bca.authority.models import AuthorityKey
from bca.log.models import Record
from common import outbox
from common.errors import SaysoError
from idp.accounts.identity import confirm_identity
from idp.accounts.models import Person
from sayso.wsgi import in_process_client
from tests.support import journeys
from tests.support.signing import ADA, BEN, SAM, Participant, mail_to, sent, verified
from tests.support.threads import at_once
from voicesig import pades
from voicesig.evidence.models import DisputeKey
from voicesig.keys.registry import retire_key
from voicesig.requests import changes
from voicesig.requests.models import SigningRequest
from voicesig.signing import completion

pytestmark = pytest.mark.usefixtures("instance")


@pytest.fixture
def ada():
    return Participant(ADA, passkey=True)


@pytest.fixture
def outage(monkeypatch):
    """The timestamp authority is down until the test ends the outage."""

    def refuse(*_):
        raise pades.TimestampUnavailableError("It is down.")

    monkeypatch.setattr(completion, "current_trust", refuse)
    return monkeypatch.undo


def catch_up(request):
    outbox.run_due_jobs()
    outbox.run_chores()
    request.refresh_from_db()


def test_a_passkey_signature_says_that_it_has_no_recording(ada):
    officer = Person.objects.create(email="officer@example.com")
    confirm_identity(ada.person, by=officer, now=timezone.now())
    request = sent(ADA)
    ada.sign_document(request, by_voice=False)
    report = verified(request)
    (signature,) = report.signatures
    assert (report.status, signature.by_voice) == ("valid", False)
    assert signature.signer.identity_check == "officer"


def test_a_passkey_does_not_do_where_voice_is_required(ada):
    ada.open(sent(ADA, voice_required=True))
    assert "Sam Sender’s choice to accept only voice" in ada.visitor.text
    assert ada.consent(by_voice=False).json()["error"] == "cannot_sign"


def test_a_passkey_that_still_waits_cannot_stand_in_for_the_voice(app):
    request, ben = sent(BEN), Participant(BEN)
    journeys.enrol(app, ben.visitor)
    journeys.add_passkey(ben.visitor)
    ben.open(request)
    assert "can stand in for your voice from" in ben.visitor.text
    assert ben.consent(by_voice=False).json()["error"] == "cannot_sign"


def test_a_signature_by_another_key_is_refused(ada):
    request = sent(ADA)
    ada.get_ready(request, by_voice=False)
    ada.signing = ECKey.generate_key("P-256")
    assert ada.submit(ada.prepare()).json()["error"] == pades.BadSignatureError.code
    assert request.parties.get().signed_at is None


@pytest.mark.parametrize("value", ["", "!", base64.b64encode(bytes(64)).decode(), None, 5])
def test_a_malformed_signature_is_refused(ada, value):
    request = sent(ADA)
    ada.get_ready(request, by_voice=False)
    url, signed = (
        f"{request.get_absolute_url()}sign/submit",
        {"signed_sha256": "", "signature": value},
    )
    assert ada.send(url, signed).status_code in (400, 409)


def test_a_double_click_gives_one_signature_one_record_and_one_mail(ada):
    request = sent(ADA)
    ada.get_ready(request, by_voice=False)
    prepared = ada.prepare()

    answers = at_once(4, lambda _: ada.submit(prepared).status_code)

    assert answers == [200] * 4
    catch_up(request)
    assert len(verified(request).signatures) == 1
    assert Record.objects.filter(type="signature.made").count() == 1
    assert Record.objects.filter(type="document.completed").count() == 1
    assert len(mail_to(ADA, "Completed")) == len(mail_to(SAM, "Completed")) == 1


@pytest.mark.parametrize("rival", ["void", "decline", "expire"])
def test_a_rival_to_the_last_signature_leaves_one_final_state(ada, rival):
    request = sent(ADA)
    ada.get_ready(request, by_voice=False)
    prepared, copy = ada.prepare(), SigningRequest.objects.get()
    end = {
        "void": lambda: changes.void(copy, "No.", now=timezone.now()),
        "decline": lambda: changes.decline(copy.parties.get(), "No.", now=timezone.now()),
        "expire": lambda: changes.expire_overdue(request.expires_at),
    }[rival]

    def race(n):
        with suppress(SaysoError):
            return ada.submit(prepared).is_success if n else end()

    _, signed = at_once(2, race)

    catch_up(request)
    endings = request.events.filter(kind__in=["completed", "voided", "declined", "expired"])
    assert [each.kind for each in endings] == [request.status]
    assert signed == (request.status == "completed")


def test_nothing_ends_a_request_once_the_last_signature_is_taken(ada, outage):
    request = sent(ADA)
    ada.sign_document(request, by_voice=False)
    with pytest.raises(SaysoError, match="signed by everyone"):
        changes.void(request, "Too late.", now=timezone.now())
    changes.expire_overdue(request.expires_at)
    request.refresh_from_db()
    assert request.status == "finishing"


def test_a_signature_waits_for_its_timestamp_and_people_are_told(ada, outage, wait):
    Person.objects.create(email="admin@example.com").roles.create(role="administrator")
    request, ben = sent(ADA, BEN), Participant(BEN, passkey=True)
    ada.sign_document(request, by_voice=False)
    assert "waits for its timestamp" in ada.visitor.text
    assert request.revisions == 0
    ben.get_ready(request, by_voice=False)
    assert ben.prepare().json()["error"] == "revision_moved"

    for _ in range(2):
        wait(minutes=16)
        catch_up(request)
    assert len(mail_to(SAM, "Held up")) == len(mail_to("admin@example.com", "cannot be")) == 1

    outage()
    wait(minutes=10)
    catch_up(request)
    ben.confirm()
    ben.sign()
    request.refresh_from_db()
    assert verified(request).status == "valid"


def test_a_signature_that_never_got_its_timestamp_is_not_shown_as_made(ada, outage):
    request = sent(ADA, BEN)
    ada.sign_document(request, by_voice=False)
    changes.void(request, "Too slow.", now=timezone.now())
    catch_up(request)
    assert request.signers.first().state == "opened"


def test_a_job_finishes_what_a_dead_process_left(ada, monkeypatch, wait):
    monkeypatch.setattr(completion, "try_now", lambda _: None)
    request = sent(ADA)
    ada.sign_document(request, by_voice=False)
    assert request.status == "finishing"
    wait(minutes=1)
    catch_up(request)
    assert verified(request).status == "valid"


def test_a_certificate_that_ends_before_the_timestamp_means_signing_again(ada, outage, wait):
    request = sent(ADA)
    ada.sign_document(request, by_voice=False)
    retire_key(ada.person.signer_keys.get(), now=timezone.now())

    outage()
    wait(minutes=1)
    catch_up(request)

    assert request.status == "open"
    assert mail_to(ADA, "Once more")
    ada.key_id = ""
    ada.sign_document(request, by_voice=False)
    assert verified(request).status == "valid"


@pytest.mark.parametrize("role", ["issuing", "timestamper", "dispute"])
def test_a_missing_key_fails_the_health_check(role):
    assert in_process_client().get("/healthz").status_code == 200
    keys = AuthorityKey.objects.filter(certificate__role=role)
    assert (DisputeKey.objects.all() if role == "dispute" else keys).delete()[0]
    assert in_process_client().get("/healthz").status_code == 503
