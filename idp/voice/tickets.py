"""Starting a use of someone's voice."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string

from bca.protocol.messages import Category, stamp
from bca.protocol.signing import message_sha256
from common.errors import SaysoError
from idp.accounts.guards import is_fresh
from idp.accounts.sessions import SignIn
from idp.consent.grants import require_consent
from idp.consent.models import Purpose
from idp.voice import attempts
from idp.voice.adaptation import leave_to_adapt
from idp.voice.backchannel import sign_ticket
from idp.voice.ledger import record_request
from idp.voice.models import VoiceStep, VoiceUse
from idp.voice.owed import collect_owed
from idp.voice.positions import RECORDING_STAGES, Stage, position
from idp.voice.sealing import Seal, sealer
from idp.voice.verdicts import close_tickets, still_open
from voicecore.prompts import PromptSource

LIFETIMES = {
    Category.ENROL: timedelta(minutes=10),
    Category.VERIFY: timedelta(minutes=2),
    Category.SEAL: timedelta(minutes=10),
}


class StepMovedError(SaysoError):
    """The page is out of date. Loading it again shows what changed."""

    code = "step_moved"
    status = 409


class TicketOpenError(SaysoError):
    code = "ticket_open"
    status = 409


@dataclass(frozen=True, slots=True)
class IssuedTicket:
    token: str
    use: VoiceUse
    upload_url: str
    seal: Seal | None


def begin_use(
    step: VoiceStep, sign_in: SignIn, *, shown: tuple[str, str], now: datetime
) -> IssuedTicket:
    """Issue the ticket that the step needs next, if the page has shown its stage and digest."""
    uses = step.person.voice_uses.all()
    close_tickets(uses, now=now)  # Protocol calls, so outside the transaction.
    collect_owed(uses, now=now)
    with transaction.atomic():
        history = attempts.lock_history(step.person)
        if still_open(uses).exists():
            raise TicketOpenError(
                "Another voice check of yours is under way. Try again in a moment."
            )
        step.refresh_from_db()
        at = position(step, now=now)
        may_record = at.stage == Stage.CHECK or is_fresh(sign_in, now=now)
        ready = shown == (at.stage, at.digest) and at.stage in RECORDING_STAGES and may_record
        if not (ready and at.issued and at.manifest):
            raise StepMovedError("This step has moved on. Load the page again.")
        attempts.limit_tickets(step.person, now=now)

        category = Category.ENROL if at.stage == Stage.ENROL else step.check_category
        requester, asked_by, purpose = step.requester, step.asked_by, step.purpose
        if at.stage == Stage.VOUCH:  # This guards the account, so the requester has no part in it.
            category, requester, asked_by, purpose = Category.VERIFY, None, "", Purpose.ACCOUNT
        if category != Category.ENROL:
            attempts.count_attempt(history, now=now)
        service, claims = at.manifest.service, stamp(now, LIFETIMES[category])
        seal = None
        if category == Category.SEAL and at.enrolment:
            seal = sealer().order(step, at.enrolment, nonce=claims["jti"], now=now)
        use = VoiceUse(
            id=claims["jti"],
            person=step.person,
            step=step,
            requester=requester,
            asked_by=asked_by,
            consent=require_consent(
                step.person, requester, purpose, service_id=service.id, now=now
            ),
            manifest=at.issued,
            category=category,
            voiceprint=at.enrolment.voiceprint if at.enrolment else claims["jti"],
            prompts=_prompts_to(category, step),
            requested_at=now,
            expires_at=now + LIFETIMES[category],
        )
        adaptation = None
        # What guards the account or a signature rests on the frozen enrolment alone.
        if purpose == Purpose.LOGIN and at.enrolment:
            adaptation = leave_to_adapt(at.enrolment, service, now=now)
            use.login_copy = at.enrolment.login_copy if adaptation else ""
        token = sign_ticket(use, claims, seal.order if seal else None)
        use.ticket_sha256 = message_sha256(token)
        # Counted and logged before the ticket leaves, so no use can go unrecorded.
        record_request(use, adaptation=adaptation, now=now)
    return IssuedTicket(token, use, f"{service.location}recordings", seal)


def _prompts_to(category: Category, step: VoiceStep) -> list[str]:
    if category == Category.SEAL:
        return []
    return _enrolment_prompts(step) if category == Category.ENROL else [_prompts().check_prompt()]


def _enrolment_prompts(step: VoiceStep) -> list[str]:
    """Return fresh sentences, bar those whose takes were good in this step's last try."""
    fresh = _prompts().enrolment_prompts()
    last = step.uses.order_by("requested_at").last()
    kept = last.good_prompts if last else []
    return [*kept, *fresh[len(kept) :]]


def _prompts() -> PromptSource:
    source: PromptSource = import_string(settings.PROMPT_SOURCE)()
    return source
