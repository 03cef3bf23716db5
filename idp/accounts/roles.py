"""Staff roles, the first administrator, and the log of what staff do."""

import secrets
from datetime import datetime

from django.db import transaction

from bca.staff import OPERATOR, Role, Staff
from common.errors import SaysoError
from idp.accounts.models import Person, RoleGrant, SetupLink
from idp.hashing import sha256_hex


class SetupLinkSpentError(SaysoError):
    code = "setup_link_spent"
    status = 404


def staff_id(person: Person | None) -> str:
    """Return who acted, as the log knows them. None is the operator at the command line."""
    return person.alias("staff") if person else OPERATOR.id


def log_staff_action(by: Person | None, action: str, *, now: datetime, **details: str) -> None:
    Staff(staff_id(by)).log(action, now=now, **details)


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
