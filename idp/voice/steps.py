"""Opening and finding voice steps, and the choices that a person has in one."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction

from common.errors import SaysoError
from idp.accounts.sessions import SignIn
from idp.applications.models import Application
from idp.purging import delete_in_batches
from idp.voice.attempts import lock_history
from idp.voice.grounds import accept_stands
from idp.voice.models import VoiceStep, VoiceUse
from idp.voice.routing import VerifierNotAcceptedError, accepted_by, offers_for

LIFETIME = timedelta(minutes=30)
ACCEPT_LASTS = timedelta(minutes=10)


class StepGoneError(SaysoError):
    code = "step_gone"
    status = 404


def open_step(
    sign_in: SignIn,
    goal: VoiceStep.Goal,
    *,
    return_url: str,
    requester: Application | None = None,
    service_id: str | None = None,
    passkey_id: int | None = None,
    asked_by: str = "",
    expires_at: datetime | None = None,
    now: datetime,
) -> VoiceStep:
    """Open a step with the verifier given, or else with the best one for this person."""
    step = VoiceStep(
        person=sign_in.person,
        session_id=sign_in.session_id,
        goal=goal,
        requester=requester,
        passkey_id=passkey_id,
        asked_by=asked_by,
        return_url=return_url,
        expires_at=expires_at or now + LIFETIME,
    )
    step.service_id = _offered(step, service_id, now=now)
    step.save(force_insert=True)
    return step


@transaction.atomic
def switch_verifier(step: VoiceStep, service_id: str, *, now: datetime) -> None:
    lock_history(step.person)
    chosen = _offered(step, service_id, now=now)
    others = VoiceStep.objects.filter(pk=step.pk).exclude(service=chosen)
    others.update(service=chosen, enrolled=False, accepted_use=None, prefers_to_wait=False)


def forgo_vouching(step: VoiceStep) -> None:
    step.prefers_to_wait = True
    step.save(update_fields=["prefers_to_wait"])


def _offered(step: VoiceStep, wanted: str | None, *, now: datetime) -> str | None:
    offered = [offer.service.id for offer in offers_for(step, now=now)]
    if wanted is None:
        # If none can serve, the step says what is wrong with the first.
        return next(iter(offered or [each.id for each in accepted_by(step.requester)]), None)
    if wanted not in offered:
        raise VerifierNotAcceptedError("That voice verifier cannot be used here.")
    return wanted


def own_step(step_id: UUID, sign_in: SignIn, *, now: datetime) -> VoiceStep:
    step = VoiceStep.objects.filter(pk=step_id).first()
    if step and belongs_to(step, sign_in, now=now):
        return step
    raise StepGoneError("This voice step has expired or belongs to another browser. Start again.")


def belongs_to(step: VoiceStep, sign_in: SignIn, *, now: datetime) -> bool:
    is_own = (step.person_id, step.session_id) == (sign_in.person.pk, sign_in.session_id)
    return is_own and now < step.expires_at


def was_accepted(step: VoiceStep, *, now: datetime) -> bool:
    """Whether the step's own check has a recent accept, whose grounds still hold."""
    return _is_good(step.accepted_use, now=now)


def is_vouched_for(step: VoiceStep, *, now: datetime) -> bool:
    """Whether a voice enrolled in this step would count at once."""
    return _is_good(step.vouching_use, now=now)


def _is_good(use: VoiceUse | None, *, now: datetime) -> bool:
    return use is not None and now - use.requested_at < ACCEPT_LASTS and accept_stands(use, now=now)


def forget_expired_steps(now: datetime) -> None:
    # Late enough that every ticket of the step has been settled.
    delete_in_batches(VoiceStep.objects.filter(expires_at__lt=now - LIFETIME))
