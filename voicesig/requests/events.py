"""A request's history, which the audit certificate prints and webhooks announce."""

from datetime import datetime

from django.dispatch import Signal

from voicesig.requests.models import Event, Party, SigningRequest

happened = Signal()  # Sent with `event`, inside its transaction, once the request is saved.


def record(
    request: SigningRequest,
    kind: Event.Kind,
    party: Party | None = None,
    *,
    detail: str = "",
    now: datetime,
) -> None:
    by_sender = kind in (Event.Kind.SENT, Event.Kind.VOIDED)
    who = f"{request.sender_name} ({request.sender.email})" if by_sender else str(party or "")
    event = request.events.create(kind=kind, party=party, who=who, detail=detail, at=now)
    happened.send(Event, event=event)
