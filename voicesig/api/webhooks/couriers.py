"""The outbox hands webhooks to threads of their own, so that no receiver holds up mail.

A webhook has one courier at a time, so a slow receiver delays only its own messages.
"""

import logging
import threading
import time
from datetime import datetime, timedelta
from typing import Any

from django.db import connection
from django.utils import timezone

from common import outbox
from idp.purging import delete_in_batches
from voicesig.api.models import Delivery
from voicesig.api.webhooks import deliveries

KEPT_FOR = timedelta(days=30)
MAX_COURIERS = 16
THREAD_NAME = "webhook courier"
_TURN_S = 10  # After this a courier makes way for the webhook whose last turn is longest ago.

logger = logging.getLogger(__name__)
_lock = threading.Lock()
_served: set[int] = set()
_last_turns: dict[int, float] = {}


@outbox.handles(deliveries.JOB)
def _on_new_message(_: dict[str, Any]) -> None:
    dispatch(timezone.now())


@outbox.chore
def dispatch(now: datetime) -> None:
    """Start couriers for what is due. As a chore, this is also what brings about retries."""
    due = Delivery.objects.filter(webhook__is_on=True, due_at__lte=now)
    waiting = due.values_list("webhook", flat=True).distinct()
    # Not by the age of their messages, or slow receivers with backlogs would keep every courier.
    for webhook_id in sorted(waiting, key=lambda each: _last_turns.get(each, 0)):
        with _lock:
            if webhook_id in _served or len(_served) >= MAX_COURIERS:
                continue
            threading.Thread(target=_run, args=[webhook_id], daemon=True, name=THREAD_NAME).start()
            _served.add(webhook_id)


def _run(webhook_id: int) -> None:
    try:
        _take_turn(webhook_id)
        dispatch(timezone.now())
    except Exception:
        logger.exception("Webhook %s could not be served, and will be tried again", webhook_id)
    finally:
        connection.close()


def _take_turn(webhook_id: int) -> None:
    ends = time.monotonic() + _TURN_S
    try:
        while time.monotonic() < ends and deliveries.try_next(webhook_id, now=timezone.now()):
            pass
    finally:
        with _lock:
            _served.discard(webhook_id)
            _last_turns[webhook_id] = time.monotonic()


@outbox.chore
def forget_old_deliveries(now: datetime) -> None:
    delete_in_batches(Delivery.objects.filter(created_at__lt=now - KEPT_FOR, due_at=None))
