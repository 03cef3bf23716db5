"""What a consumer asks directly. Each call takes a signed message."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet

from bca.protocol.errors import NoEvidenceError, OverloadedError, VerdictPendingError
from bca.protocol.inspection import InspectionTicket
from bca.protocol.messages import Category, Finding, Sealed, Verdict, VerdictRequest, stamp
from bca.protocol.signing import Signer, read_unverified
from bca.protocol.trust import AUTHORITY_PREFIX, CONSUMER_PREFIX
from common.scrubbing import overwrite_deleted_pages
from verifier.keys import answering_key
from verifier.login_copies import copies_named_by, erasure_mark
from verifier.models import HeldEvidence, Identity, SpentTicket
from verifier.seals import HOLDING_TIME
from verifier.tickets import ANSWER_LIFETIME, admit, open_request, spend
from voicecore.results import Reason

SCORER_PRESUMED_DEAD = timedelta(seconds=90)


def collect(token: str, *, now: datetime) -> str:
    identity = Identity.objects.get()
    request = _open_verdict_request(token, identity, now=now)
    # Spending the nonce here means that an upload can never follow an "abandoned".
    spent, _ = SpentTicket.objects.get_or_create(
        consumer=request.iss,
        nonce=request.ticket,
        defaults={
            "ticket_sha256": request.ticket_sha256,
            "spent_at": now,
            "finding": Finding.ABANDONED,
        },
    )
    if not spent.finding:
        if now - spent.spent_at < SCORER_PRESUMED_DEAD:
            raise VerdictPendingError("The recording is still being checked. Wait a moment.")
        unscored = SpentTicket.objects.filter(pk=spent.pk, finding="")
        unscored.update(finding=Finding.CANNOT_TELL, reason=Reason.UNEXPECTED)
        spent.refresh_from_db()
    return _sign_verdict(spent, identity, request.answer_key, now=now)


def _open_verdict_request(token: str, identity: Identity, *, now: datetime) -> VerdictRequest:
    """The BCA asks about its inspection tickets just as a consumer asks about its own."""
    inspecting = read_unverified(token, VerdictRequest).iss.startswith(AUTHORITY_PREFIX)
    role = AUTHORITY_PREFIX if inspecting else CONSUMER_PREFIX
    return open_request(token, VerdictRequest, identity, role=role, now=now)


def evidence(token: str, *, now: datetime) -> str:
    """Return the two JWEs of an accepted seal, as often as asked until they are released."""
    held = _held_evidence(token, now=now).filter(ticket__spent_at__gt=now - HOLDING_TIME).first()
    if not held:
        raise NoEvidenceError("The verifier no longer holds this recording. Record it again.")
    return held.jwes


def release(token: str, *, now: datetime) -> None:
    _held_evidence(token, now=now).delete()


def _held_evidence(token: str, *, now: datetime) -> QuerySet[HeldEvidence]:
    request = _open_verdict_request(token, Identity.objects.get(), now=now)
    return HeldEvidence.objects.filter(
        ticket__consumer=request.iss,
        ticket__nonce=request.ticket,
        ticket__ticket_sha256=request.ticket_sha256,
    )


def erase(token: str, *, now: datetime) -> str:
    """Delete a login copy, or a voiceprint and all that is held with it. Either may be absent."""
    admitted = admit(token, [Category.ERASE], now=now)
    ticket = admitted.ticket
    with transaction.atomic():
        spent = spend(admitted, audio_sha256=[], now=now)
        admitted.voiceprints.delete()
        copies_named_by(ticket).delete()
        spent.finding, spent.erased = Finding.ACCEPT, erasure_mark(ticket, ticket.voiceprint)
        spent.save(update_fields=["finding", "erased"])
    # Overwriting holds up every other writer, and monitoring erases a test voice at every visit.
    if not isinstance(ticket, InspectionTicket) and not overwrite_deleted_pages():
        raise OverloadedError("The erasure is not on disk yet. Ask again.")
    return _sign_verdict(spent, admitted.identity, ticket.answer_key, now=now)


def _sign_verdict(
    spent: SpentTicket, identity: Identity, wanted_key: str | None, *, now: datetime
) -> str:
    verdict = Verdict(
        iss=identity.service_id,
        aud=spent.consumer,
        ticket=spent.nonce,
        ticket_sha256=spent.ticket_sha256,
        finding=Finding(spent.finding),
        reason=spent.reason or None,
        faulty_takes=tuple(spent.faulty_takes),
        audio_sha256=tuple(spent.audio_sha256),
        decided_at=int(spent.spent_at.timestamp()),
        missed_phrases=tuple(spent.missed_phrases),
        seal=Sealed.model_validate_json(spent.seal) if spent.seal else None,
        model_commitment=spent.model_commitment or None,
        adapted=spent.adapted,
        **stamp(now, ANSWER_LIFETIME),
    )
    return Signer(answering_key(identity, wanted_key)).sign(verdict)
