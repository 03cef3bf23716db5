"""What "this wasn't me" does, and the two ways back.

A thief may know the password, and may have added a factor of their own. So a freeze ends the
password, and only a passkey from well before the theft lifts it at once. Any other request waits,
and is mailed with a link that stops it.
"""

from datetime import datetime

from allauth.mfa.models import Authenticator
from django.db import transaction
from django.db.models import QuerySet

from bca.protocol.messages import Category
from idp.accounts.guards import FRESH_FOR
from idp.accounts.models import Person
from idp.accounts.notices import notify
from idp.accounts.sessions import Factor, SignIn
from idp.controls.hooks import holdings
from idp.controls.links import Link
from idp.controls.models import Controls, HoldChange, controls_of, lock_controls
from idp.controls.pausing import record_change
from idp.voice.adaptation import stop_adapting
from idp.voice.erasure import drop_enrolment
from idp.voice.models import VoiceUse
from idp.voice.verdicts import close_tickets
from idp.voice.waiting import WAIT

_THAWS_AT_ONCE = 200


def freeze(person: Person, use: VoiceUse | None, *, link: Link | None, now: datetime) -> None:
    with transaction.atomic():
        controls = lock_controls(person)
        doubted = use.requested_at if use else link.since if link else now
        controls.doubted_from = min(controls.doubted_from or doubted, doubted)
        controls.frozen_at, controls.thaws_at = controls.frozen_at or now, None
        controls.save()
        use_id, nonce = use.id if use else "", link.nonce if link else ""
        record_change(person, HoldChange.Kind.FROZEN, use_id=use_id, link=nonce, now=now)
        if use and use.category == Category.ENROL:
            for strangers in person.enrolments.filter(voiceprint=use.voiceprint):
                drop_enrolment(strangers, now=now)
        stop_adapting(person, now=now)  # The thief may have turned it on, or been adapted to.
        person.set_unusable_password()  # Every session is tied to the password's hash.
        person.save(update_fields=["password"])
        for holding in holdings():
            if holding.lock_out:
                holding.lock_out(person)
        notify(person, "Your voice is frozen", "voice_frozen")
    close_tickets(person.voice_uses.all(), now=now)


def trusted_passkeys(person: Person) -> QuerySet[Authenticator]:
    """Return the passkeys that can lift this person's freeze at once."""
    doubted_from = controls_of(person).doubted_from
    passkeys: QuerySet[Authenticator] = Authenticator.objects.filter(
        user=person, type=Factor.PASSKEY
    )
    return passkeys.filter(created_at__lte=doubted_from - WAIT) if doubted_from else passkeys.none()


@transaction.atomic
def ask_to_unfreeze(sign_in: SignIn, *, now: datetime) -> datetime | None:
    """Return when the freeze will end, or None if it has."""
    person = sign_in.person
    controls = lock_controls(person)
    if not controls.frozen_at:
        return None
    just_used = [proof.authenticator_id for proof in sign_in.since(now - FRESH_FOR).proofs]
    if trusted_passkeys(person).filter(pk__in=just_used).exists():
        _unfreeze(controls, now=now)
    elif not controls.thaws_at:
        controls.thaws_at = now + WAIT
        controls.save()
        notify(person, "Your voice will be unfrozen", "voice_thawing", at=controls.thaws_at)
    return controls.thaws_at


def end_due_freezes(now: datetime) -> None:
    due = Controls.objects.filter(thaws_at__lte=now)
    for person_id in list(due.values_list("pk", flat=True)[:_THAWS_AT_ONCE]):
        with transaction.atomic():
            if controls := due.select_for_update().filter(pk=person_id).first():
                _unfreeze(controls, now=now)


def _unfreeze(controls: Controls, *, now: datetime) -> None:
    # If its link freezes again, the passkeys that were in doubt still are.
    told = {"frozen": True, "since": controls.doubted_from}
    controls.frozen_at = controls.doubted_from = controls.thaws_at = None
    controls.save()
    record_change(controls.person, HoldChange.Kind.UNFROZEN, now=now)
    notify(controls.person, "Your voice has been unfrozen", "voice_resumed", **told)
