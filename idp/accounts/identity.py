"""An officer's word that a person is who their name says. Signing certificates repeat it."""

from datetime import datetime

from django.db import transaction

from common.errors import SaysoError
from idp.accounts.models import IdentityCheck, Person
from idp.accounts.notices import notify
from idp.accounts.roles import log_staff_action


class IdentityCheckRefusedError(SaysoError):
    code = "identity_check_refused"


@transaction.atomic
def confirm_identity(person: Person, *, by: Person, now: datetime) -> None:
    if person == by:
        raise IdentityCheckRefusedError("Another officer must confirm your own identity.")
    IdentityCheck.objects.update_or_create(person=person, defaults={"name": person.name, "at": now})
    log_staff_action(by, "identity.confirmed", person=person.alias("approvals"), now=now)
    notify(person, "An officer has confirmed your identity", "identity_confirmed")


def is_confirmed(person: Person) -> bool:
    return IdentityCheck.objects.filter(person=person, name=person.name).exists()
