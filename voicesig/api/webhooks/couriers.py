"""The outbox hands webhooks to threads of their own, so that no receiver holds up mail.

A webhook has one courier at a time, so a slow receiver delays only its own messages.
"""

import logging
import threading
import time
from datetime import datetime, timedelta
from typing import Any

from django.db import connection
from django.db.models import Min
from django.utils import timezone

from common import outbox
from idp.purging import delete_in_batches
from voicesig.api.models import Delivery, Webhook
from voicesig.api.webhooks import deliveries

KEPT_FOR = timedelta(days=30)
MAX_COURIERS = 16
THREAD_NAME = "webhook courier"
_TURN_S = 10  # After this a courier makes way for the webhook that has waited longest.

logger = logging.getLogger(__name__)
_lock = threading.Lock()
_served: set[int] = set()


@outbox.handles(deliveries.JOB)
def _on_new_message(_: dict[str, Any]) -> None:
    dispatch(timezone.now())


@outbox.chore
def dispatch(now: datetime) -> None:
    """Start couriers for what is due. As a chore, this is also what brings about retries."""
    waiting = (
        Webhook.objects.filter(is_on=True, deliveries__due_at__lte=now)
        .annotate(since=Min("deliveries__due_at"))
        .order_by("since")
    )
    for webhook_id in waiting.values_list("pk", flat=True)[: 2 * MAX_COURIERS]:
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


@outbox.chore
def forget_old_deliveries(now: datetime) -> None:
    delete_in_batches(Delivery.objects.filter(created_at__lt=now - KEPT_FOR, due_at=None))
