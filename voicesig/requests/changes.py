"""What can happen to a sent request, apart from being signed."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction

from voicesig.requests import events, mail, typed
from voicesig.requests.drafts import unused_address
from voicesig.requests.errors import BadDraftError, TooOftenError, WrongStateError
from voicesig.requests.models import Event, Party, SigningRequest
from voicesig.requests.sending import ask
from voicesig.requests.states import Status, lock, lock_awaited, lock_open

BETWEEN_REMINDERS = timedelta(hours=1)
MAX_CORRECTIONS = 20


@transaction.atomic
def remind(signer: Party, *, now: datetime) -> None:
    lock_awaited(signer, now=now)
    if signer.mailed_at and now - signer.mailed_at < BETWEEN_REMINDERS:
        raise TooOftenError(f"{signer.name} was e-mailed less than an hour ago.")
    ask(signer, Event.Kind.REMINDED, now=now)


@transaction.atomic
def correct_address(party: Party, email: str, *, now: datetime) -> None:
    """Send a party's part to another address. Whoever had the old one loses their access."""
    request = party.request
    lock(request)
    if request.status != Status.COMPLETED:  # A copy's typing error may show only then.
        lock_open(request, now=now)
    party.refresh_from_db()
    if party.signed_at:
        raise WrongStateError(f"{party.name} has already signed.")
    if request.events.filter(kind=Event.Kind.CORRECTED).count() >= MAX_CORRECTIONS:
        raise TooOftenError("This document has been corrected too often. Void it and start again.")
    detail = f"It was {party.email}."
    party.email, party.person, party.viewed_at = unused_address(request, email), None, None
    party.save()
    events.record(request, Event.Kind.CORRECTED, party, detail=detail, now=now)
    if request.status == Status.COMPLETED:
        mail.tell_completed(request, only=party)
    elif party.invited_at:
        ask(party, Event.Kind.INVITED, now=now)


@transaction.atomic
def decline(signer: Party, reason: str, *, now: datetime) -> None:
    lock_awaited(signer, now=now)
    signer.declined_at = now
    signer.save()
    _close(signer.request, Status.DECLINED, signer, reason=_required(reason), now=now)


@transaction.atomic
def void(request: SigningRequest, reason: str, *, now: datetime) -> None:
    lock(request)
    # Otherwise a document that cannot be finished would have no way out.
    if not (request.status == Status.FINISHING and request.stalled_at):
        lock_open(request, now=now)
    _close(request, Status.VOIDED, reason=_required(reason), now=now)


def send_due_reminders(now: datetime) -> None:
    due = Party.objects.filter(remind_at__lte=now, request__status=Status.OPEN)
    for signer in due.select_related("request"):
        with suppress(WrongStateError, TooOftenError):
            remind(signer, now=now)


def expire_overdue(now: datetime) -> None:
    for request in SigningRequest.objects.filter(status=Status.OPEN, expires_at__lte=now):
        with suppress(WrongStateError), transaction.atomic():
            lock(request, Status.OPEN)
            _close(request, Status.EXPIRED, reason="", now=now)


def _required(reason: str) -> str:
    if not (reason := typed.message(reason)):
        raise BadDraftError("Give a reason.")
    return reason


def _close(
    request: SigningRequest, status: Status, by: Party | None = None, *, reason: str, now: datetime
) -> None:
    request.status, request.closed_at, request.closing_reason = status, now, reason
    request.save()
    request.parties.update(remind_at=None)
    events.record(request, Event.Kind(status), by, detail=reason, now=now)
    mail.tell_closed(request, by)
