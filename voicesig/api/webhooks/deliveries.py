"""A message's life: queued with its cause, signed, tried, and delivered or given up."""

import base64
import hmac
import json
from collections.abc import Mapping
from datetime import datetime, timedelta
from http import HTTPStatus
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction

from common import http, outbox
from voicesig.api.models import Delivery, Webhook
from voicesig.api.notices import notify

JOB = "deliver_webhooks"
TIMEOUT_S = 15
# The waits between ten tries, which come to a little over three days.
WAITS = (
    timedelta(seconds=30),
    *(timedelta(minutes=minutes) for minutes in (5, 30)),
    *(timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24)),
)
_LEASE = timedelta(minutes=1)
_MAX_ANSWER_BYTES = 16_384


@transaction.atomic
def queue(webhook: Webhook, kind: str, data: Mapping[str, object], *, now: datetime) -> None:
    timestamp = now.isoformat().replace("+00:00", "Z")
    body = json.dumps({"type": kind, "timestamp": timestamp, "data": data}, separators=(",", ":"))
    Delivery.objects.create(webhook=webhook, type=kind, body=body, created_at=now, due_at=now)
    outbox.enqueue(JOB, {})


@transaction.atomic
def start_over(delivery: Delivery, *, now: datetime) -> None:
    """Begin the tries again, under the same message id."""
    Delivery.objects.filter(pk=delivery.pk).update(due_at=now, tries=0, delivered_at=None)
    outbox.enqueue(JOB, {})


def try_next(webhook_id: int, *, now: datetime) -> bool:
    """Try the message that has been due longest, and return whether there was one."""
    due = Delivery.objects.filter(webhook=webhook_id, webhook__is_on=True, due_at__lte=now)
    delivery = due.select_related("webhook__owner").order_by("due_at").first()
    if delivery is None:
        return False
    # If this process dies during the try, the message comes due again.
    if due.filter(pk=delivery.pk).update(due_at=now + _LEASE):
        status, outcome = _post(delivery, now=now)
        _record(delivery, status, outcome, now=now)
    return True


def _signed_headers(delivery: Delivery, *, now: datetime) -> dict[str, str]:
    timestamp = str(int(now.timestamp()))
    signed = f"{delivery.message_id}.{timestamp}.{delivery.body}".encode()
    signature = hmac.digest(delivery.webhook.secret, signed, "sha256")
    return {
        "Content-Type": "application/json",
        "User-Agent": "Sayso-Webhooks",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": "v1," + base64.b64encode(signature).decode(),
    }


def _post(delivery: Delivery, *, now: datetime) -> tuple[int | None, str]:
    try:
        status = http.post(
            delivery.webhook.url,
            content=delivery.body.encode(),
            headers=_signed_headers(delivery, now=now),
            allow_private=settings.WEBHOOKS_ALLOW_PRIVATE,
            max_bytes=_MAX_ANSWER_BYTES,
            timeout_s=TIMEOUT_S,
        ).status
    except http.AnswerTooLargeError as error:
        status = error.answer_status
    except http.OutboundError as error:
        return None, str(error)
    # Never the answer's body, or a webhook would be a way to read other servers' pages.
    advice = " Redirects are not followed." if status // 100 == 3 else ""
    return status, f"Answered {status}.{advice}"


@transaction.atomic
def _record(delivery: Delivery, status: int | None, outcome: str, *, now: datetime) -> None:
    row = Delivery.objects.filter(pk=delivery.pk)
    webhook = Webhook.objects.filter(pk=delivery.webhook_id)
    row.update(tries=delivery.tries + 1, outcome=outcome, due_at=None)
    if status is not None and status // 100 == 2:
        row.update(delivered_at=now)
        webhook.update(owner_was_warned=False)
    elif status == HTTPStatus.GONE:
        Delivery.objects.filter(webhook=delivery.webhook_id).update(due_at=None)
        if webhook.update(is_on=False):
            _warn(delivery, "A webhook was turned off", "webhook_gone", outcome)
    elif delivery.tries < len(WAITS):
        row.update(due_at=now + WAITS[delivery.tries])
    elif webhook.filter(owner_was_warned=False).update(owner_was_warned=True):
        _warn(delivery, "A webhook is failing", "webhook_failing", outcome)


def _warn(delivery: Delivery, subject: str, template: str, outcome: str) -> None:
    # Only the host, as a webhook's path may be a secret.
    host = urlsplit(delivery.webhook.url).hostname
    notify(delivery.webhook.owner, subject, template, host=host, outcome=outcome)
