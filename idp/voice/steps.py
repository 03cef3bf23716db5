"""Where a voice step stands: what the person must do next, or why they cannot."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from uuid import UUID

from bca.protocol.manifest import Manifest, ServiceDescription
from bca.protocol.messages import Category
from bca.services.manifests import NotCertifiedError, newest_manifest, require_valid
from bca.services.models import IssuedManifest
from common.errors import SaysoError
from idp.accounts.models import Person
from idp.accounts.sessions import SignIn
from idp.applications.models import Application
from idp.consent.grants import missing_terms
from idp.consent.terms import Terms
from idp.purging import delete_in_batches
from idp.voice.attempts import blocked_until
from idp.voice.models import Enrolment, VoiceHistory, VoiceStep

LIFETIME = timedelta(minutes=30)
ACCEPT_LASTS = timedelta(minutes=10)


class StepGoneError(SaysoError):
    code = "step_gone"
    status = 404


class Stage(StrEnum):
    UNAVAILABLE = "unavailable"
    CONSENT = "consent"
    ENROL = "enrol"
    WAITING = "waiting"
    BLOCKED = "blocked"
    CHECK = "check"
    DONE = "done"


@dataclass(frozen=True, slots=True)
class Position:
    stage: Stage
    issued: IssuedManifest | None = None
    manifest: Manifest | None = None
    enrolment: Enrolment | None = None
    terms: tuple[Terms, ...] = ()
    until: datetime | None = None
    cause: str = ""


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
    return VoiceStep.objects.create(
        person=sign_in.person,
        session_id=sign_in.session_id,
        goal=goal,
        requester=requester,
        service_id=service_id,
        passkey_id=passkey_id,
        asked_by=asked_by,
        return_url=return_url,
        expires_at=expires_at or now + LIFETIME,
    )


def own_step(step_id: UUID, sign_in: SignIn, *, now: datetime) -> VoiceStep:
    step = VoiceStep.objects.filter(pk=step_id).first()
    if step and belongs_to(step, sign_in, now=now):
        return step
    raise StepGoneError("This voice step has expired or belongs to another browser. Start again.")


def belongs_to(step: VoiceStep, sign_in: SignIn, *, now: datetime) -> bool:
    is_own = (step.person_id, step.session_id) == (sign_in.person.pk, sign_in.session_id)
    return is_own and now < step.expires_at


def scorable_enrolment(person: Person, service: ServiceDescription) -> Enrolment | None:
    """Return the person's enrolment, unless it was made by another service or model."""
    enrolments = Enrolment.objects.filter(person=person, service=service.id)
    return enrolments.filter(model_id=service.model_id).first()


def was_accepted(step: VoiceStep, *, now: datetime) -> bool:
    """Whether the step has a recent accept whose consent and certification still stand."""
    use = step.accepted_use
    if use is None or use.consent is None:
        return False
    stands = not (use.consent.withdrawn_at or use.manifest.revoked_at)
    return stands and now - use.requested_at < ACCEPT_LASTS


def position(step: VoiceStep, *, now: datetime) -> Position:
    try:
        return _position(step, newest_manifest(), now=now)
    except NotCertifiedError as error:
        return Position(Stage.UNAVAILABLE, cause=str(error))


def _position(step: VoiceStep, issued: IssuedManifest, *, now: datetime) -> Position:
    manifest = require_valid(issued, step.check_category, now=now)
    enrolling, accepted = step.goal == VoiceStep.Goal.ENROL, was_accepted(step, now=now)
    if step.enrolled if enrolling else accepted:
        return Position(Stage.DONE)
    if terms := missing_terms(step.person, step.requester, step.purpose, manifest.service):
        return Position(Stage.CONSENT, issued, manifest, terms=tuple(terms))

    enrolment = scorable_enrolment(step.person, manifest.service)
    waiting = enrolment is not None and enrolment.counts_from > now
    # A voice that counts must vouch for its replacement.
    if enrolment is None or (enrolling and (waiting or accepted)):
        require_valid(issued, Category.ENROL, now=now)
        return Position(Stage.ENROL, issued, manifest)
    if waiting:
        return Position(Stage.WAITING, until=enrolment.counts_from)
    if until := blocked_until(VoiceHistory.objects.filter(person=step.person).first(), now=now):
        return Position(Stage.BLOCKED, until=until)
    return Position(Stage.CHECK, issued, manifest, enrolment)


def forget_expired_steps(now: datetime) -> None:
    # Late enough that every ticket of the step has been settled.
    delete_in_batches(VoiceStep.objects.filter(expires_at__lt=now - LIFETIME))
