"""Ending a use: fetching its verdict, and acting on it once."""

import logging
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet

from bca.protocol.errors import ServiceUnreachableError, VerdictPendingError
from bca.protocol.messages import Category, Finding
from bca.services.manifests import NotCertifiedError
from common.errors import SaysoError
from idp.voice import attempts
from idp.voice.accepts import accept_check, accept_enrolment
from idp.voice.backchannel import SignedVerdict, fetch_verdict, with_evidence
from idp.voice.grounds import OUTAGE, obstacle
from idp.voice.ledger import record_conclusion
from idp.voice.leftovers import remove_leftovers
from idp.voice.models import VoiceHistory, VoiceUse

Outcome = VoiceUse.Outcome

# Past its ticket's end. The protocol lets a verifier score for 90 seconds.
LONGEST_PENDING = timedelta(minutes=2)

logger = logging.getLogger(__name__)


def still_open(uses: QuerySet[VoiceUse]) -> QuerySet[VoiceUse]:
    return uses.filter(outcome="").exclude(category=Category.ERASE)


def close_tickets(uses: QuerySet[VoiceUse], *, now: datetime) -> None:
    """Settle the open ones among these uses, bar any that is being scored and may yet count."""
    for use in still_open(uses):
        with suppress(VerdictPendingError):
            settle(use, now=now)


def settle(use: VoiceUse, *, now: datetime) -> VoiceUse:
    """Conclude a use, closing its ticket if it is unspent. Repeating this changes nothing."""
    if use.outcome:
        return use
    signed, answered = None, True
    try:
        signed = _ask_verifier(use, now=now)
    except VerdictPendingError:
        is_overdue = use.expires_at is None or now > use.expires_at + LONGEST_PENDING
        if not (is_overdue or obstacle(use, now=now)):
            raise
        answered = False
    except (ServiceUnreachableError, NotCertifiedError):
        answered = False
    except SaysoError as error:
        logger.warning("No valid verdict for %s: %s", use, error)
    with transaction.atomic():
        history = attempts.lock_history(use.person)
        use = VoiceUse.objects.get(pk=use.pk)
        if use.outcome:
            return use
        if answered:
            _conclude(use, signed, history, now=now)
        else:
            _abort_unanswered(use, history, now=now)
    return use


def _ask_verifier(use: VoiceUse, *, now: datetime) -> SignedVerdict:
    signed = fetch_verdict(use, now=now)
    is_sealed = use.category == Category.SEAL and signed.verdict.finding == Finding.ACCEPT
    return with_evidence(use, signed, now=now) if is_sealed else signed


def _abort_unanswered(use: VoiceUse, history: VoiceHistory, *, now: datetime) -> None:
    """Refund the attempt. That gives no free guess, as the verdict can never count now."""
    use.verdict_owed = True
    use.save(update_fields=["verdict_owed"])
    reason = obstacle(use, now=now) or OUTAGE
    record_conclusion(use, Outcome.ABORTED, reason=reason, signed=None, now=now)
    if use.category == Category.ENROL:
        remove_leftovers(use, now=now)
    else:
        attempts.refund_attempt(history)


def _conclude(
    use: VoiceUse, signed: SignedVerdict | None, history: VoiceHistory, *, now: datetime
) -> None:
    finding = signed.verdict.finding if signed else None
    if reason := obstacle(use, now=now):
        outcome = Outcome.ABORTED
    elif signed is None:
        outcome, reason = Outcome.ABORTED, "bad_verdict"
    else:
        outcome, reason = Outcome(signed.verdict.finding), signed.verdict.reason or ""
    record_conclusion(use, outcome, reason=reason, signed=signed, now=now)

    accepted = signed if outcome == Outcome.ACCEPT else None
    if use.category != Category.ENROL:
        attempts.settle_attempt(history, finding, outcome, now=now)
        if accepted:
            accept_check(use, accepted, now=now)
    elif accepted:
        accept_enrolment(use, accepted, history, now=now)
        return
    if finding in (Finding.ACCEPT, None):
        remove_leftovers(use, now=now)
