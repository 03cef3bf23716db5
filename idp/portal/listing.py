"""Pages of a person's own rows."""

import re
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from idp.accounts.models import Person
from idp.controls.retention import listed
from idp.voice.models import VoiceUse

PER_PAGE = 20


@dataclass(frozen=True, slots=True)
class Page:
    rows: list[Any]
    number: int
    has_next: bool


def uses_of(person: Person) -> QuerySet[VoiceUse]:
    uses = listed(person.voice_uses.select_related("requester", "manifest__service"))
    return uses.order_by("-requested_at")


def page_of(rows: QuerySet[Any], wanted: str | None, *, size: int = PER_PAGE) -> Page:
    """Read one row past the page, and count nothing."""
    number = int(wanted) if wanted and re.fullmatch("[1-9][0-9]{0,5}", wanted) else 1
    found = list(rows[(number - 1) * size : number * size + 1])
    return Page(found[:size], number, has_next=len(found) > size)
