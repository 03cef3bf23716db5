"""Who reaches a request: its sender, and each party from the moment that they are invited."""

from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from idp.accounts.models import Person
from voicesig.requests import events
from voicesig.requests.errors import NoSuchRequestError
from voicesig.requests.models import Event, Party, SigningRequest


def parties_of(person: Person) -> QuerySet[Party]:
    proven = person.emailaddress_set.filter(verified=True).values("email")  # type: ignore[attr-defined]
    own = Q(person=person) | Q(person=None, email__in=proven)
    return Party.objects.filter(own).exclude(invited_at=None)


def visible_to(person: Person) -> QuerySet[SigningRequest]:
    invited_to = parties_of(person).values("request")
    return SigningRequest.objects.filter(Q(sender=person) | Q(pk__in=invited_to))


def visible_request(person: Person, request_id: UUID) -> SigningRequest:
    return _one(visible_to(person), person, request_id)


def sent_request(person: Person, request_id: UUID) -> SigningRequest:
    return _one(person.sent_requests.all(), person, request_id)


def _one(among: QuerySet[SigningRequest], person: Person, request_id: UUID) -> SigningRequest:
    if request := among.select_related("sender").filter(pk=request_id).first():
        return request
    raise NoSuchRequestError(
        f"There is no such document for {person.email}. If it was sent to another address, "
        "sign in with that one."
    )


def own_party(person: Person, request: SigningRequest) -> Party | None:
    """Return the person's part in a request: the awaited one, should they have two."""
    own = list(parties_of(person).filter(request=request))
    for party in own:
        party.request = request
    return min(own, key=lambda party: not party.is_awaited, default=None)


def note_opened(party: Party, person: Person, *, now: datetime) -> None:
    """Tie the party to this account, the first time that they look at the request."""
    if party.person_id:
        return
    with transaction.atomic():
        untied = Party.objects.filter(pk=party.pk, email=party.email, person=None)
        if untied.update(person=person, viewed_at=now) and party.is_awaited:
            events.record(party.request, Event.Kind.OPENED, party, now=now)
    party.person, party.viewed_at = person, now
