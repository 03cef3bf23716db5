"""Every change to a request happens under its lock, so that racing changes leave one outcome."""

from datetime import datetime

from voicesig.requests.errors import NoSuchRequestError, WrongStateError
from voicesig.requests.models import Party, SigningRequest

Status = SigningRequest.Status

_TOLD_AS: dict[str, str] = {
    Status.DRAFT: "has not been sent yet",
    Status.OPEN: "is out for signing",
    Status.FINISHING: "has been signed by everyone",
    Status.COMPLETED: "has been completed",
    Status.DECLINED: "has been declined",
    Status.VOIDED: "has been voided",
    Status.EXPIRED: "has expired",
}


def lock(request: SigningRequest, *allowed: Status) -> None:
    """Lock and reload a request, and refuse unless it is in one of any states given."""
    try:
        request.refresh_from_db(from_queryset=SigningRequest.objects.select_for_update())
    except SigningRequest.DoesNotExist:
        raise NoSuchRequestError("This draft has been deleted.") from None
    if allowed:
        require_status(request, *allowed)


def require_status(request: SigningRequest, *allowed: Status) -> None:
    if request.status not in allowed:
        raise WrongStateError(f"This document {_TOLD_AS[request.status]}.")


def lock_open(request: SigningRequest, *, now: datetime) -> None:
    lock(request, Status.OPEN)
    if request.expires_at and request.expires_at <= now:  # The chore may not have run yet.
        raise WrongStateError(f"This document {_TOLD_AS[Status.EXPIRED]}.")


def lock_awaited(party: Party, *, now: datetime) -> None:
    """Lock the request, and refuse unless it still waits for this same person."""
    request, person_id = party.request, party.person_id
    lock_open(request, now=now)
    party.refresh_from_db()
    party.request = request
    if not party.is_awaited or party.person_id != person_id:
        raise WrongStateError(f"This document is not waiting for {party.name}.")
