"""Rate limits. They are a person's, so that making more keys gains nothing."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction

from idp.accounts.models import Person
from voicesig.api.errors import RateLimitedError
from voicesig.api.models import Usage


@dataclass(frozen=True, slots=True)
class Limit:
    name: str
    per_minute: int


CALLS = Limit("calls", 600)
UPLOADS = Limit("uploads", 30)  # Each one occupies a document worker.
MESSAGES_BY_HAND = Limit("messages", 30)


@transaction.atomic
def count(owner: Person, limit: Limit, *, now: datetime) -> None:
    # Not DRF's throttles, which read and then write a cache, and so miss parallel calls.
    usage, _ = Usage.objects.select_for_update().get_or_create(
        owner=owner, limit=limit.name, defaults={"resets_at": now}
    )
    if usage.resets_at <= now:
        usage.resets_at, usage.count = now + timedelta(minutes=1), 0
    if usage.count >= limit.per_minute:
        wait_s = math.ceil((usage.resets_at - now).total_seconds())
        raise RateLimitedError(
            f"The limit is {limit.per_minute} {limit.name} a minute. Try again in {wait_s} s.",
            wait_s=wait_s,
        )
    usage.count += 1
    usage.save()
