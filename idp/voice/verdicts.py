"""Ending a use: fetching its verdict, and acting on it once."""

import logging
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from bca.protocol.errors import ProtocolError, VerdictPendingError
from bca.protocol.messages import Category, Finding
from bca.services.manifests import NotCertifiedError, read_manifest, require_valid
from common import outbox
from idp.accounts.notices import notify
from idp.voice import attempts
from idp.voice.backchannel import SignedVerdict, fetch_verdict, release_evidence
from idp.voice.erasure import drop_enrolment, order_erasure
from idp.voice.ledger import record_conclusion
from idp.voice.models import Enrolment, PasskeyApproval, VoiceHistory, VoiceUse
from idp.voice.sealing import sealer
from idp.voice.steps import was_accepted
from idp.voice.waiting import WAIT

Outcome = VoiceUse.Outcome

_RELEASE = "release_evidence"

logger = logging.getLogger(__name__)


def still_open(uses: QuerySet[VoiceUse]) -> QuerySet[VoiceUse]:
    return uses.filter(outcome="").exclude(category=Category.ERASE)


def close_tickets(uses: QuerySet[VoiceUse], *, now: datetime) -> None:
    """Settle the open ones among these uses, bar any that is being scored right now."""
    for use in still_open(uses):
        with suppress(VerdictPendingError):
            settle(use, now=now)


def close_expired_tickets(now: datetime) -> None:
    close_tickets(VoiceUse.objects.filter(expires_at__lt=now), now=now)


def settle(use: VoiceUse, *, now: datetime) -> VoiceUse:
    """Conclude a use, closing its ticket if it is unspent. Repeating this changes nothing."""
    if use.outcome:
        return use
    try:
        signed = fetch_verdict(use, now=now)
    except VerdictPendingError:
        raise
    except ProtocolError as error:
        logger.warning("No valid verdict for %s: %s", use, error)
        signed = None
    with transaction.atomic():
        history = attempts.lock_history(use.person)
        use = VoiceUse.objects.get(pk=use.pk)
        if not use.outcome:
            _conclude(use, signed, history, now=now)
    return use


def _conclude(
    use: VoiceUse, signed: SignedVerdict | None, history: VoiceHistory, *, now: datetime
) -> None:
    finding = signed.verdict.finding if signed else None
    if signed is None:
        outcome, reason = Outcome.ABORTED, "bad_verdict"
    elif reason := _obstacle(use, now=now):
        outcome = Outcome.ABORTED
    else:
        outcome, reason = Outcome(signed.verdict.finding), signed.verdict.reason or ""
    record_conclusion(use, outcome, reason=reason, signed=signed, now=now)

    if use.category == Category.SEAL and finding in (Finding.ACCEPT, None):
        outbox.enqueue(_RELEASE, {"use": use.id})
    if use.category != Category.ENROL:
        attempts.settle_attempt(history, finding, outcome, now=now)
        if signed and outcome == Outcome.ACCEPT:
            _accept_check(use, signed, now=now)
    elif signed and outcome == Outcome.ACCEPT:
        _accept_enrolment(use, signed, history, now=now)
    elif finding in (Finding.ACCEPT, None):
        order_erasure(use.person, use.manifest.service_id, use.voiceprint, now=now)


def _obstacle(use: VoiceUse, *, now: datetime) -> str:
    """Return what stopped holding between ticket and verdict, if anything did."""
    if use.consent is None or use.consent.withdrawn_at:
        return "consent_withdrawn"
    try:
        require_valid(use.manifest, Category(use.category), now=now)
    except NotCertifiedError as error:
        return error.code
    return ""


@outbox.handles(_RELEASE)
def _release_at_verifier(payload: dict[str, Any]) -> None:
    release_evidence(VoiceUse.objects.get(pk=payload["use"]), now=timezone.now())


def _accept_check(use: VoiceUse, signed: SignedVerdict, *, now: datetime) -> None:
    if use.category == Category.SEAL:
        sealer().keep(use, signed, now=now)
    Enrolment.objects.filter(person=use.person).update(keep_until=now + _retention(use))
    if step := use.step:
        step.accepted_use = use
        step.save(update_fields=["accepted_use"])
        if step.passkey_id:
            PasskeyApproval.objects.get_or_create(passkey_id=step.passkey_id)


def _accept_enrolment(
    use: VoiceUse, signed: SignedVerdict, history: VoiceHistory, *, now: datetime
) -> None:
    vouched_for = use.step is not None and was_accepted(use.step, now=use.requested_at)
    waits = history.first_enrolled_at is not None and not vouched_for
    if replaced := Enrolment.objects.filter(person=use.person).first():
        drop_enrolment(replaced, now=now)
    enrolment = Enrolment.objects.create(
        person=use.person,
        service_id=use.manifest.service_id,
        model_id=read_manifest(use.manifest).service.model_id,
        voiceprint=use.voiceprint,
        model_commitment=signed.verdict.model_commitment or "",
        enrolled_at=now,
        counts_from=now + WAIT if waits else now,
        keep_until=now + _retention(use),
    )
    history.first_enrolled_at = history.first_enrolled_at or now
    history.save()
    if step := use.step:
        step.enrolled = True
        step.save(update_fields=["enrolled"])
    notify(use.person, "Your voice has been enrolled", "voice_enrolled", enrolment=enrolment)


def _retention(use: VoiceUse) -> timedelta:
    return timedelta(days=read_manifest(use.manifest).service.model_retention_days)
