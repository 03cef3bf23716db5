"""Turning a request's event into a message for each of its sender's webhooks."""

from typing import Any

from django.dispatch import receiver

from voicesig.api.models import Webhook
from voicesig.api.webhooks import deliveries
from voicesig.requests.events import happened
from voicesig.requests.models import Event


@receiver(happened)
def announce(event: Event, **_: Any) -> None:
    """Runs in the event's transaction, so there is a message exactly if there is an event."""
    request, party = event.request, event.party
    for webhook in Webhook.objects.filter(owner=request.sender_id, is_on=True).defer("secret"):
        data = {
            "event_id": event.pk,
            "request_id": str(request.id),
            "status": str(request.status),
            "party_id": party and str(party.id),
            "party_state": party and party.state,
        }
        deliveries.queue(webhook, f"request.{event.kind}", data, now=event.at)
