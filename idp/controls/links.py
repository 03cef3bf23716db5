"""The "this wasn't me" link in a mail. It needs no sign-in, as a thief may have changed that."""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.core import signing
from django.urls import reverse
from django.utils import timezone

from common.errors import SaysoError
from idp.accounts.models import Person

LIFETIME = timedelta(days=14)

_SALT = "report a use"


class DeadLinkError(SaysoError):
    code = "dead_link"
    status = 404


@dataclass(frozen=True, slots=True)
class Link:
    person: Person
    use_id: str  # Empty if the mail was about no one use.
    since: datetime  # When what the mail told of began. It may be read days later.
    nonce: str

    @property
    def is_spent(self) -> bool:
        return self.person.hold_changes.filter(link=self.nonce).exists()


def report_url(person: Person, use_id: str = "", since: datetime | None = None) -> str:
    at = int((since or timezone.now()).timestamp())
    token = signing.dumps([person.pk.hex, use_id, at, secrets.token_hex(8)], salt=_SALT)
    return f"{settings.PUBLIC_URL}{reverse('portal:report_by_link', args=[token])}"


def open_link(token: str) -> Link:
    try:
        person_id, use_id, at, nonce = signing.loads(token, salt=_SALT, max_age=LIFETIME)
        person = Person.objects.get(pk=person_id, deleted_at=None)
        return Link(person, use_id, datetime.fromtimestamp(at, UTC), nonce)
    except (signing.BadSignature, Person.DoesNotExist):
        raise DeadLinkError(
            f"This link is incomplete, or more than {LIFETIME.days} days old. Sign in, and report "
            "the use from your activity."
        ) from None
