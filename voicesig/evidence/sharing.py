"""Who may open a recording, and adding a party whose key came after it was sealed."""

from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice

from django.db import transaction
from django.db.models import QuerySet

from bca.log import records
from bca.log.format import RecordType
from bca.protocol.evidence import MAX_HOLDERS, check_recipient, recipient_for
from common.errors import SaysoError
from idp.accounts.models import Person
from voicesig.evidence import store
from voicesig.evidence.audience import party_keys, visitors_keys
from voicesig.keys.models import SignerKey
from voicesig.keys.registry import usable_keys
from voicesig.requests.access import visible_to
from voicesig.requests.models import SigningRequest
from voicesig.requests.states import lock
from voicesig.signing.models import Signature

_MOST_AT_ONCE = 100


class NotShareableError(SaysoError):
    code = "not_shareable"
    status = 409


@dataclass(frozen=True, slots=True)
class Share:
    """A party's key that cannot open a signature's recording yet."""

    signature: Signature
    key: SignerKey


def recorded_signatures() -> QuerySet[Signature]:
    done = Signature.objects.filter(by_voice=True).exclude(timestamped_at=None)
    return done.select_related("party__request").defer("prepared").order_by("timestamped_at")


def kids_of(signature: Signature) -> set[str]:
    return {entry["header"]["kid"] for entry in signature.recipients}


def holders(signature: Signature) -> set[Person]:
    keys = visitors_keys(signature.party.request).filter(kid__in=kids_of(signature))
    return {key.person for key in keys.select_related("person")}


def awaited_shares(signature: Signature) -> list[Share]:
    keys = visitors_keys(signature.party.request).exclude(kid__in=kids_of(signature))
    return [Share(signature, key) for key in keys.select_related("person")]


def shares_due_from(person: Person) -> list[Share]:
    """What this person's browser could add, newest recording first."""
    own = set(usable_keys().filter(person=person).values_list("kid", flat=True))
    visible = recorded_signatures().filter(party__request__in=visible_to(person))
    held = (each for each in visible.reverse().iterator() if own & kids_of(each))
    return list(islice(chain.from_iterable(map(awaited_shares, held)), _MOST_AT_ONCE))


@transaction.atomic
def share_as_holder(
    person: Person, signature: Signature, kid: str, entry: object, *, now: datetime
) -> None:
    _lock(signature)
    if person not in holders(signature):
        raise NotShareableError("Only someone who can open a recording can share it.")
    for share in awaited_shares(signature):  # None, if another holder was quicker.
        if share.key.kid == kid:
            checked = check_recipient(entry, share.key.decryption_jwk)
            _add(share, checked, by=person.alias("signer"), now=now)


@transaction.atomic
def share_by_dispute_key(request: SigningRequest, private_key: bytes, *, now: datetime) -> int:
    """Let every party's keys open every recording. It also mends an entry made wrongly."""
    lock(request)
    added = 0
    for signature in recorded_signatures().filter(party__request=request):
        jwe = store.evidence_of(signature) or {}
        for key in party_keys(request):
            entry = recipient_for(jwe, holder_key=private_key, jwk=key.decryption_jwk)
            added += key.kid not in kids_of(signature)
            _add(Share(signature, key), entry, by="dispute key", now=now)
    return added


def _lock(signature: Signature) -> None:
    lock(signature.party.request)
    signature.refresh_from_db(fields=["recipients"])


def _add(share: Share, entry: dict[str, object], *, by: str, now: datetime) -> None:
    signature, key = share.signature, share.key
    others = [each for each in signature.recipients if each["header"]["kid"] != key.kid]
    if len(others) >= MAX_HOLDERS:
        raise NotShareableError(f"A recording can be opened by {MAX_HOLDERS} keys at most.")
    signature.recipients = [*others, entry]
    signature.save(update_fields=["recipients"])
    body = {"evidence_sha256": signature.evidence_sha256, "to": key.kid, "by": by}
    records.append(RecordType.EVIDENCE_SHARED, body, now=now)
