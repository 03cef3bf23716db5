"""Staff roles, the first administrator, and the log of what staff do."""

import secrets
from datetime import datetime

from allauth.account.models import EmailAddress
from django.db import transaction
from django.db.models import QuerySet

from bca.staff import OPERATOR, Role, Staff
from common.errors import SaysoError
from idp.accounts.models import Person, RoleGrant, SetupLink
from idp.accounts.notices import notify
from idp.hashing import sha256_hex

DUTIES = {
    Role.ADMINISTRATOR: "Registers applications, and grants and removes roles.",
    Role.OFFICER: "Certifies verifiers, looks after keys, and approves new voices and passkeys.",
    Role.AUDITOR: "Reads the log, certificates and manifests, and changes nothing.",
}


class RoleRefusedError(SaysoError):
    code = "role_refused"
    status = 409


class LastAdministratorError(RoleRefusedError):
    code = "last_administrator"


class SetupLinkSpentError(SaysoError):
    code = "setup_link_spent"
    status = 404


def staff_id(person: Person | None) -> str:
    """Return who acted, as the log knows them. None is the operator at the command line."""
    return person.alias("staff") if person else OPERATOR.id


def log_staff_action(by: Person | None, action: str, *, now: datetime, **details: str) -> None:
    Staff(staff_id(by)).log(action, now=now, **details)


def holders(role: Role) -> QuerySet[Person]:
    return Person.objects.filter(roles__role=role, is_active=True)


def members_of_staff() -> QuerySet[Person]:
    members = Person.objects.filter(pk__in=RoleGrant.objects.values("person"))
    return members.prefetch_related("roles").order_by("email")


@transaction.atomic
def grant_role(person: Person, role: Role, *, by: Person | None, now: datetime) -> None:
    # Anyone can start an account in another's address.
    proven = EmailAddress.objects.filter(user=person, email=person.email, verified=True)
    if not proven.exists():
        raise RoleRefusedError(f"{person.email} has not confirmed their address yet.")
    if not person.roles.get_or_create(role=role)[1]:
        raise RoleRefusedError(f"{person.email} is an {role} already.")
    if role == Role.ADMINISTRATOR:
        SetupLink.objects.all().delete()
    log_staff_action(by, "role.granted", role=role, to=staff_id(person), now=now)
    _announce(person, role, granted=True, by=by)


@transaction.atomic
def remove_role(person: Person, role: Role, *, by: Person | None, now: datetime) -> None:
    # Locked, or two administrators could remove each other at once.
    list(RoleGrant.objects.select_for_update().filter(role=role))
    if not person.roles.filter(role=role).delete()[0]:
        raise RoleRefusedError(f"{person.email} is not an {role}.")
    if role == Role.ADMINISTRATOR and not holders(role).exists():
        raise LastAdministratorError(
            f"{person.email} is the last administrator. Make someone else one first."
        )
    log_staff_action(by, "role.removed", role=role, to=staff_id(person), now=now)
    _announce(person, role, granted=False, by=by)


@transaction.atomic
def give_up_roles(person: Person, *, now: datetime) -> None:
    for grant in person.roles.all():
        remove_role(person, Role(grant.role), by=person, now=now)


def _announce(member: Person, role: Role, *, granted: bool, by: Person | None) -> None:
    """Tell the other administrators too, so that nobody makes a second officer unseen."""
    change = f"{'now' if granted else 'no longer'} an {role}"
    facts = {"member": member, "change": change, "by": by, "duties": granted and DUTIES[role]}
    notify(member, f"You are {change}", "role_changed", **facts)
    for other in holders(Role.ADMINISTRATOR):
        if other not in (member, by):
            notify(other, f"Someone is {change}", "role_changed", **facts)


@transaction.atomic
def new_setup_token() -> str | None:
    """Replace the link that makes the first administrator. There is none once one exists."""
    SetupLink.objects.all().delete()
    if RoleGrant.objects.filter(role=Role.ADMINISTRATOR).exists():
        return None
    token = secrets.token_urlsafe(24)
    SetupLink.objects.create(token_sha256=sha256_hex(token))
    return token


def require_setup_token(token: str) -> SetupLink:
    try:
        return SetupLink.objects.get(pk=sha256_hex(token))
    except SetupLink.DoesNotExist:
        raise SetupLinkSpentError(
            "This set-up link has been used, or replaced by the one printed at the last start."
        ) from None


@transaction.atomic
def make_first_administrator(person: Person, token: str, *, now: datetime) -> None:
    deleted, _ = require_setup_token(token).delete()
    if not deleted:
        raise SetupLinkSpentError("Someone else has just used this set-up link.")
    for role in (Role.ADMINISTRATOR, Role.OFFICER):
        person.roles.create(role=role)
        log_staff_action(None, "role.granted", role=role, to=staff_id(person), now=now)
