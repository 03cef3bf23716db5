"""Deleting an account.

Other people's documents refer to the person's row, and an erasure at a verifier needs their
pseudonym. So the row is emptied at once, and goes when neither holds any more.
"""

from contextlib import suppress
from datetime import datetime

from django.db import transaction
from django.db.models import ProtectedError, Q

from common.errors import SaysoError
from idp.accounts.models import Person, new_alias_seed
from idp.accounts.notices import notify
from idp.accounts.roles import give_up_roles
from idp.controls.hooks import holdings
from idp.controls.models import Deletion, controls_of
from idp.controls.pseudonyms import ACCOUNT_DELETED, erase_bodies, record_ids_of
from idp.controls.retention import forget_uses
from idp.controls.scrubbing import scrub_later
from idp.voice.models import VoiceHistory, VoiceUse
from idp.voice.verdicts import close_tickets

NAME = "A deleted account"

_AT_ONCE = 20


class FrozenAccountError(SaysoError):
    code = "account_frozen"
    status = 409


def delete_account(person: Person, *, now: datetime) -> None:
    with transaction.atomic():
        person = Person.objects.select_for_update().get(pk=person.pk)
        if person.deleted_at:
            return
        if controls_of(person).frozen_at:  # Or a thief could destroy the record of what they did.
            raise FrozenAccountError("Your voice is frozen. Unfreeze it, then delete your account.")
        give_up_roles(person, now=now)
        notify(person, "Your account has been deleted", "account_deleted")
        person.deleted_at = now  # From here on, nothing is mailed to them.
        person.save(update_fields=["deleted_at"])
        for holding in reversed(holdings()):
            holding.erase(person, now)
        person.email, person.name = f"{person.pk.hex}@deleted.invalid", NAME
        person.is_active, person.last_login = False, None
        person.set_unusable_password()
        person.save()
        erase_bodies(record_ids_of(person), reason=ACCOUNT_DELETED, now=now)
        forget_later(person)
        scrub_later()
    close_tickets(person.voice_uses.all(), now=now)
    finish_deletions(now)


def forget_later(deleted: Person) -> None:
    """Call it again whenever something that kept a deleted person's rows has gone."""
    Deletion.objects.get_or_create(person=deleted)


def finish_deletions(now: datetime) -> None:
    """Forget those of the deleted for whom no verifier owes an answer."""
    awaited = VoiceUse.objects.filter(
        Q(outcome="") | Q(verdict_owed=True), person__in=Deletion.objects.values("person")
    )
    ready = Deletion.objects.exclude(person__in=awaited.values("person"))
    for person_id in list(ready.values_list("pk", flat=True)[:_AT_ONCE]):
        with transaction.atomic():
            if ready.filter(pk=person_id).delete()[0]:
                _forget(Person.objects.get(pk=person_id), now=now)


def _forget(person: Person, *, now: datetime) -> None:
    erase_bodies(record_ids_of(person), reason=ACCOUNT_DELETED, now=now)
    forget_uses(person.voice_uses.all())
    person.consents.all().delete()
    VoiceHistory.objects.filter(person=person).delete()
    person.alias_seed = new_alias_seed()  # Nothing leads from the row to a pseudonym any more.
    person.save(update_fields=["alias_seed"])
    with suppress(ProtectedError):
        person.delete()
    scrub_later()
