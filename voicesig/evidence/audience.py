"""Whose keys may open a request's recordings, as things stand now."""

from allauth.account.models import EmailAddress
from django.db.models import Q, QuerySet

from bca.protocol.evidence import key_id
from voicesig.evidence.models import DisputeKey
from voicesig.keys.models import SignerKey
from voicesig.keys.registry import usable_keys
from voicesig.requests.models import SigningRequest


def party_keys(request: SigningRequest) -> QuerySet[SignerKey]:
    """The keys of the sender and of every party, whether or not their turn has come."""
    unopened = request.parties.filter(person=None).values("email")
    addressed = EmailAddress.objects.filter(verified=True, email__in=unopened).values("user")
    return usable_keys().filter(_has_come(request) | Q(person__in=addressed))


def visitors_keys(request: SigningRequest) -> QuerySet[SignerKey]:
    """Only those who have opened the request may be named to the others as having an account."""
    return usable_keys().filter(_has_come(request))


def entitled_kids(request: SigningRequest) -> set[str]:
    dispute_kids = map(key_id, DisputeKey.objects.values_list("jwk", flat=True))
    return {*dispute_kids, *party_keys(request).values_list("kid", flat=True)}


def _has_come(request: SigningRequest) -> Q:
    opened_by = request.parties.exclude(person=None).values("person")
    return Q(person=request.sender_id) | Q(person__in=opened_by)
