"""A person's API keys and webhooks, in their download and when they freeze or delete."""

from collections.abc import Iterator
from datetime import datetime

from idp.accounts.models import Person
from idp.controls.hooks import File, Holding, Panel, register
from voicesig.api.models import ApiKey, Delivery, FirstAnswer, Usage, Webhook


def _export(person: Person, _now: datetime) -> Iterator[File]:
    keys = person.api_keys.values("name", "scopes", "ending", "created_at", "last_used_at")
    calls = FirstAnswer.objects.filter(owner=person).values("key", "created_at")
    held = {
        "keys": list(keys),
        "webhooks": [_webhook(each) for each in person.webhooks.all()],
        "idempotency_keys": list(calls),
        "rate_limits": list(Usage.objects.filter(owner=person).values("limit", "count")),
    }
    yield "api.json", held


def _webhook(webhook: Webhook) -> dict[str, object]:
    deliveries = webhook.deliveries.values("type", "created_at", "delivered_at", "outcome")
    return {
        "url": webhook.url,
        "is_on": webhook.is_on,
        "created_at": webhook.created_at,
        "deliveries": list(deliveries),
    }


def _panel(person: Person, _now: datetime) -> Panel:
    counts = {"keys": person.api_keys.count(), "webhooks": person.webhooks.count()}
    return Panel("voicesig/api/portal.html", counts)


def _lock_out(person: Person) -> None:
    person.api_keys.all().delete()


def _erase(person: Person, _now: datetime) -> None:
    for model in (ApiKey, Usage, FirstAnswer, Webhook):
        model.objects.filter(owner=person).delete()


register(
    Holding(
        models=(ApiKey, Usage, FirstAnswer, Webhook, Delivery),
        export=_export,
        erase=_erase,
        lock_out=_lock_out,
        panel=_panel,
    )
)
