"""Once a voice is enrolled, a new voice or passkey must wait before it counts.

Otherwise whoever stole a password could replace the voice, or add a passkey and walk around it.
"""

from datetime import datetime, timedelta

from allauth.mfa.models import Authenticator
from django.db import transaction
from django.db.models import F, Q, QuerySet

from common.errors import SaysoError
from idp.accounts.models import Person
from idp.accounts.notices import notify
from idp.accounts.roles import log_staff_action
from idp.accounts.sessions import Factor
from idp.voice.adaptation import stop_adapting
from idp.voice.erasure import drop_enrolment
from idp.voice.models import Enrolment, PasskeyApproval, VoiceHistory

WAIT = timedelta(hours=72)


class ApprovalRefusedError(SaysoError):
    code = "approval_refused"
    status = 409


def has_ever_enrolled(person: Person) -> bool:
    return VoiceHistory.objects.filter(person=person).exclude(first_enrolled_at=None).exists()


def waiting_passkeys(*, now: datetime) -> QuerySet[Authenticator]:
    passkeys: QuerySet[Authenticator] = Authenticator.objects.filter(
        type=Factor.PASSKEY,
        created_at__gt=now - WAIT,
        created_at__gte=F("user__voicehistory__first_enrolled_at"),
        approval=None,
    )
    return passkeys


def waiting_voices(*, now: datetime) -> QuerySet[Enrolment]:
    return Enrolment.objects.filter(counts_from__gt=now)


def passkey_waits(person: Person, *, now: datetime) -> dict[int, datetime]:
    """Return when each of a person's waiting passkeys starts to count."""
    return {key.pk: key.created_at + WAIT for key in waiting_passkeys(now=now).filter(user=person)}


@transaction.atomic
def approve_passkey(passkey_id: int, *, by: Person | None, now: datetime) -> None:
    passkey = waiting_passkeys(now=now).filter(pk=passkey_id).first()
    _log_approval(passkey and passkey.user, "passkey", by=by, now=now)
    PasskeyApproval.objects.get_or_create(passkey=passkey)


@transaction.atomic
def approve_voice(enrolment_id: int, *, by: Person | None, now: datetime) -> None:
    waiting = waiting_voices(now=now).filter(pk=enrolment_id)
    _log_approval(Person.objects.filter(enrolments__in=waiting).first(), "voice", by=by, now=now)
    waiting.update(counts_from=now)


@transaction.atomic
def approve_as_operator(person: Person, *, now: datetime) -> int:
    """Approve all that waits for one person, and return how many factors that was."""
    passkeys = list(waiting_passkeys(now=now).filter(user=person))
    voices = list(waiting_voices(now=now).filter(person=person))
    if not (passkeys or voices):
        raise ApprovalRefusedError(f"Nothing is waiting for {person.email}.")
    for passkey in passkeys:
        approve_passkey(passkey.pk, by=None, now=now)
    for voice in voices:
        approve_voice(voice.pk, by=None, now=now)
    return len(passkeys) + len(voices)


@transaction.atomic
def refuse_new_factors(person: Person, *, by: Person | None, now: datetime) -> None:
    """Undo a thief's work: what waits, every factor added since, the password and the sessions."""
    voices = waiting_voices(now=now).filter(person=person)
    added_at = [
        *waiting_passkeys(now=now).filter(user=person).values_list("created_at", flat=True),
        *voices.values_list("enrolled_at", flat=True),
    ]
    if not added_at:
        raise ApprovalRefusedError(f"Nothing is waiting for {person.email}.")
    for voice in voices:
        drop_enrolment(voice, now=now)
    stop_adapting(person, now=now)  # The consent may be the thief's.
    factors = Authenticator.objects.filter(user=person)
    # The thief could read the recovery codes, however old they are.
    factors.filter(Q(created_at__gte=min(added_at)) | Q(type=Factor.RECOVERY_CODE)).delete()
    person.set_unusable_password()  # Every session is tied to the password's hash.
    person.save(update_fields=["password"])
    log_staff_action(by, "factors.refused", person=person.alias("approvals"), now=now)
    notify(person, "Your account has been secured", "factors_refused")


def _log_approval(owner: Person | None, factor: str, *, by: Person | None, now: datetime) -> None:
    if owner is None:
        raise ApprovalRefusedError(f"That {factor} is no longer waiting.")
    if owner == by:
        raise ApprovalRefusedError(f"Another officer must approve your own {factor}.")
    log_staff_action(by, f"{factor}.approved", person=owner.alias("approvals"), now=now)
    notify(owner, f"Your new {factor} has been approved", "factor_approved", factor=factor)
