"""Seeing a signature through: its timestamp, then the next signer or the finished document.

Each step does its work outside any transaction, and commits only if nobody else has meanwhile.
"""

import hashlib
import logging
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from bca.log import records
from bca.log.format import RecordType
from bca.protocol.signers import certificate_sha256
from bca.staff import Role
from common import outbox
from idp.accounts.models import Person
from voicesig import pades
from voicesig.requests import events, files, mail
from voicesig.requests.models import Event, Party, SigningRequest
from voicesig.requests.sending import ask, invite_next
from voicesig.requests.states import Status, lock
from voicesig.signing.assent import drop
from voicesig.signing.audit import draw_audit_certificate
from voicesig.signing.models import Signature
from voicesig.trust import current_trust

STALLED_AFTER = timedelta(minutes=15)

_JOB = "complete_signature"
_UNDER_WAY = (Status.OPEN, Status.FINISHING)

logger = logging.getLogger(__name__)


def see_through_later(request: SigningRequest) -> None:
    """Leave a job that does what `try_now` could not, should it fail or its process die."""
    outbox.enqueue(_JOB, {"request": str(request.id)}, after=timedelta(seconds=30))


def try_now(request: SigningRequest) -> None:
    try:
        _advance(request)
    except pades.TimestampUnavailableError as error:
        logger.warning("A signature on %s waits for its timestamp: %s", request.id, error)
    except Exception:
        logger.exception("A signature on %s will be completed later", request.id)


@outbox.handles(_JOB)
def _advance_later(payload: dict[str, Any]) -> None:
    if request := SigningRequest.objects.filter(pk=payload["request"]).first():
        _advance(request)


def awaiting_timestamp(request: SigningRequest) -> Signature | None:
    made = Signature.objects.filter(party__request=request, timestamped_at=None).exclude(value=None)
    return made.select_related("party", "certificate").first()


def _advance(request: SigningRequest) -> None:
    signature = awaiting_timestamp(request)
    request.refresh_from_db()
    if signature and request.status in _UNDER_WAY:
        signature.party.request = request
        _timestamp(signature, request)
    if request.status == Status.FINISHING and not awaiting_timestamp(request):
        _finish(request)


def _timestamp(signature: Signature, request: SigningRequest) -> None:
    certificate, party = signature.certificate, signature.party
    if signature.follows_revision != request.revisions:
        return
    if not (certificate and signature.prepared and signature.value) or certificate.revoked_at:
        _ask_again(signature, request)
        return
    before, prepared = files.current_pdf(request), pades.Prepared.from_bytes(signature.prepared)
    after = pades.complete(before, prepared, bytes(signature.value), current_trust(timezone.now()))
    with transaction.atomic():
        lock(request)
        now = timezone.now()
        pending = Signature.objects.filter(pk=signature.pk, timestamped_at=None)
        if request.status not in _UNDER_WAY or not pending.update(timestamped_at=now, prepared=b""):
            return
        files.append_revision(request, before=before, after=after)
        body = {
            "original_sha256": request.original_sha256,
            "revision_sha256": hashlib.sha256(after).hexdigest(),
            "certificate_sha256": certificate_sha256(certificate.chain[0]),
            "evidence_sha256": signature.evidence_sha256 or None,
            "use": signature.use_id,
        }
        records.append(RecordType.SIGNATURE_MADE, body, now=now)
        how = "By voice." if signature.by_voice else "With a passkey, and no recording."
        events.record(request, Event.Kind.SIGNED, party, detail=how, now=now)
        if request.status == Status.OPEN:
            SigningRequest.objects.filter(pk=request.pk).update(stalled_at=None)
            mail.tell_signed(party)
            invite_next(request, now=now)


@transaction.atomic
def _ask_again(signature: Signature, request: SigningRequest) -> None:
    """A timestamp that comes after its certificate has ended would prove nothing."""
    lock(request)
    pending = Signature.objects.filter(pk=signature.pk, timestamped_at=None)
    if request.status in _UNDER_WAY and pending.exists():
        drop(pending)
        request.status, request.stalled_at, signature.party.signed_at = Status.OPEN, None, None
        request.save()
        ask(signature.party, Event.Kind.LAPSED, now=timezone.now())


def _finish(request: SigningRequest) -> None:
    request.refresh_from_db()
    if request.status != Status.FINISHING:
        return
    now = timezone.now()
    before, trust = files.current_pdf(request), current_trust(now)
    final = pades.archive(before, trust)
    digest = hashlib.sha256(final).hexdigest()
    drawn = draw_audit_certificate(request, final_sha256=digest, now=now)
    audit = pades.seal_certificate(drawn, document_sha256=digest, trust=trust)
    with transaction.atomic():
        lock(request)
        if request.status != Status.FINISHING:
            return
        files.append_revision(request, before=before, after=final)
        files.put(request, files.AUDIT_CERTIFICATE, audit)
        request.status, request.closed_at, request.final_sha256 = Status.COMPLETED, now, digest
        request.save()
        request.parties.filter(invited_at=None).update(invited_at=now)  # The copies.
        body = {"original_sha256": request.original_sha256, "final_sha256": digest}
        records.append(RecordType.DOCUMENT_COMPLETED, body, now=now)
        events.record(request, Event.Kind.COMPLETED, now=now)
        mail.tell_completed(request)


def report_stalled(now: datetime) -> None:
    """Tell the sender and the administrators, once, so that nothing waits in silence."""
    long_signed = Party.objects.filter(
        Q(signature__timestamped_at=None) | Q(request__status=Status.FINISHING),
        request__status__in=_UNDER_WAY,
        request__stalled_at=None,
        signed_at__lt=now - STALLED_AFTER,
    )
    for request in SigningRequest.objects.filter(pk__in=long_signed.values("request")):
        if request.signers.filter(signed_at__gte=now - STALLED_AFTER).exists():
            continue
        with transaction.atomic():
            untold = SigningRequest.objects.filter(status__in=_UNDER_WAY, stalled_at=None)
            if untold.filter(pk=request.pk).update(stalled_at=now):
                logger.error("A signature on %s cannot be completed", request.id)
                staff = Person.objects.filter(roles__role=Role.ADMINISTRATOR)
                mail.tell_stalled(request, staff.values_list("email", flat=True))
