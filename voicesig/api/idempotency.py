"""`Idempotency-Key`: a call that is made again gets its first answer, and has no second effect.

The answer is stored in the transaction of the effect, so a crash leaves both or neither, and
there is no "in progress" state to get stuck in. A refusal has no effect, and is not stored.
"""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction

from common.errors import SaysoError
from common.outbox import chore
from idp.accounts.models import Person
from idp.purging import delete_in_batches
from voicesig.api.errors import BadIdempotencyKeyError, IdempotencyKeyReusedError
from voicesig.api.models import FirstAnswer

KEPT_FOR = timedelta(hours=24)
KEY_PATTERN = r"^[!-~]{1,255}$"

Effect = Callable[[], Any]  # Changes the database, quickly, and returns the answer as JSON data.


@dataclass(frozen=True, slots=True)
class Outcome:
    body: Any
    is_replay: bool


def run_once(
    prepare: Callable[[], Effect], *, owner: Person, key: str | None, call: object, now: datetime
) -> Outcome:
    """Run `prepare`, which may be slow and changes nothing, and then its effect in a transaction.

    call: JSON data that is equal exactly when two calls ask for the same thing.
    """
    if key is None:
        effect = prepare()
        with transaction.atomic():
            return Outcome(effect(), is_replay=False)
    if not re.fullmatch(KEY_PATTERN, key):
        raise BadIdempotencyKeyError(
            "An Idempotency-Key is 1 to 255 ASCII characters with no spaces, such as a UUID."
        )
    call_sha256 = hashlib.sha256(json.dumps(call, sort_keys=True).encode()).hexdigest()
    answers = FirstAnswer.objects.filter(owner=owner, key=key)
    if first := answers.first():
        return _replay(first, call_sha256)
    try:
        effect = prepare()
    except SaysoError:
        # A twin of this call may have just done the thing, which is why it cannot be done now.
        if first := answers.first():
            return _replay(first, call_sha256)
        raise
    with transaction.atomic():
        # Of two calls at once, the second waits here until the first has committed.
        first, is_new = FirstAnswer.objects.get_or_create(
            owner=owner, key=key, defaults={"call_sha256": call_sha256, "created_at": now}
        )
        if not is_new:
            return _replay(first, call_sha256)
        body = effect()
        first.body = json.dumps(body).encode()
        first.save(update_fields=["body"])
    return Outcome(body, is_replay=False)


def _replay(first: FirstAnswer, call_sha256: str) -> Outcome:
    if first.call_sha256 != call_sha256:
        raise IdempotencyKeyReusedError(
            "That Idempotency-Key was already used for a call with another address or body."
        )
    return Outcome(json.loads(first.body), is_replay=True)


@chore
def forget_old_answers(now: datetime) -> None:
    delete_in_batches(FirstAnswer.objects.filter(created_at__lt=now - KEPT_FOR))
