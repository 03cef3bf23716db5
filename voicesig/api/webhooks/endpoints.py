"""What a person does with their webhooks."""

import base64
import secrets
from datetime import datetime

from django.conf import settings
from django.db import transaction

from common import http
from idp.accounts.models import Person
from voicesig.api.errors import TooManyError
from voicesig.api.keys import limits
from voicesig.api.models import Delivery, Webhook
from voicesig.api.notices import notify
from voicesig.api.webhooks import deliveries

MAX_WEBHOOKS = 5


@transaction.atomic
def add_webhook(owner: Person, url: str, *, now: datetime) -> str:
    """Return the secret with which the receiver checks signatures."""
    allow_private = settings.WEBHOOKS_ALLOW_PRIVATE
    target = http.check_url(url, allow_private=allow_private)
    if target.scheme != "https" and not allow_private:
        raise http.BadUrlError("A webhook's address must start with https://.")
    if owner.webhooks.count() >= MAX_WEBHOOKS:
        raise TooManyError(f"You can have {MAX_WEBHOOKS} webhooks. Remove one first.")
    secret = secrets.token_bytes(32)
    Webhook.objects.create(owner=owner, url=url, secret=secret, created_at=now)
    notify(owner, "A webhook was added to your account", "webhook_added", host=target.host)
    return "whsec_" + base64.b64encode(secret).decode()


@transaction.atomic
def send_test(webhook: Webhook, *, now: datetime) -> None:
    _wake(webhook, now=now)
    deliveries.queue(webhook, "webhook.test", {}, now=now)


@transaction.atomic
def send_again(delivery: Delivery, *, now: datetime) -> None:
    _wake(delivery.webhook, now=now)
    deliveries.start_over(delivery, now=now)


def _wake(webhook: Webhook, *, now: datetime) -> None:
    """Sending by hand is also how an owner turns a webhook back on."""
    limits.count(webhook.owner, limits.MESSAGES_BY_HAND, now=now)
    Webhook.objects.filter(pk=webhook.pk).update(is_on=True)
