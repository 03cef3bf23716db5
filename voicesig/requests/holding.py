"""A person's documents, in their download and when they delete their account."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from django.db.models import Q

from idp.accounts.models import Person
from idp.controls.deletion import forget_later
from idp.controls.hooks import File, Holding, register
from voicesig.evidence import store
from voicesig.keys.holding import delete_unused_keys
from voicesig.requests import changes, files
from voicesig.requests.access import parties_of, visible_to
from voicesig.requests.errors import WrongStateError
from voicesig.requests.models import Event, Party, SigningRequest, StoredFile
from voicesig.requests.states import Status
from voicesig.signing.assent import drop
from voicesig.signing.models import Signature

_GONE = "Their account has been deleted."


def _export(person: Person, _now: datetime) -> Iterator[File]:
    for request_id in list(visible_to(person).order_by("created_at").values_list("pk", flat=True)):
        if request := SigningRequest.objects.filter(pk=request_id).first():
            yield from _document(request, person)


def _document(request: SigningRequest, person: Person) -> Iterator[File]:
    folder, own = f"documents/{request.id}", list(parties_of(person).filter(request=request))
    signatures = list(Signature.objects.filter(party__in=own))
    is_sender = request.sender_id == person.pk
    events = request.events.filter(Q(party__in=own) | Q(party=None))
    facts: dict[str, object] = {
        "title": request.title,
        "status": request.status,
        "sender": request.sender_name,
        "message": request.message,
        "key_terms": request.terms,
        "sent_at": request.sent_at,
        "closed_at": request.closed_at,
        "your_parts": [_part(party) for party in own],
        "your_signatures": [_signature(each) for each in signatures],
        "events": list(events.values("kind", "at")),
    }
    if is_sender:  # They typed these themselves.
        facts["addressed_to"] = list(request.parties.values("name", "email", "role"))
    yield f"{folder}/document.json", facts
    yield f"{folder}/document.pdf", files.current_pdf(request)
    for signature in signatures:
        if evidence := store.evidence_of(signature):
            yield f"{folder}/your-recording-{signature.pk}.jwe.json", evidence


def _part(party: Party) -> dict[str, object]:
    names = ("name", "email", "role", "invited_at", "viewed_at", "signed_at", "declined_at")
    return {name: getattr(party, name) for name in names}


def _signature(signature: Signature) -> dict[str, object]:
    names = ("by_voice", "consent", "consented_at", "ip_address", "statement", "timestamped_at")
    return {name: getattr(signature, name) for name in names} | {
        "use": signature.use_id,
        "key": signature.key_id,
        "holds_sealed_voiceprint": store.model_of(signature) is not None,
    }


def _erase(person: Person, now: datetime) -> None:
    _require_nothing_half_done(person)
    # Or whoever has the address next would inherit these.
    parties_of(person).filter(person=None).update(person=person)
    person.sent_requests.filter(status=Status.DRAFT).delete()
    for request in person.sent_requests.filter(status__in=(Status.OPEN, Status.FINISHING)):
        with suppress(WrongStateError):  # It has just expired.
            changes.void(request, _GONE, now=now)
    for party in Party.objects.filter(person=person).select_related("request"):
        with suppress(WrongStateError):  # It is not waiting for them.
            changes.decline(party, _GONE, now=now)
    drop(Signature.objects.filter(key__person=person))
    _delete_what_nobody_can_open(person, now)


def _require_nothing_half_done(person: Person) -> None:
    """Ending their certificate now would undo a signature that they have made."""
    untimed = Signature.objects.filter(key__person=person, timestamped_at=None).exclude(value=None)
    finishing = person.sent_requests.filter(status=Status.FINISHING, stalled_at=None)
    if untimed.filter(party__request__closed_at=None).exists() or finishing.exists():
        raise WrongStateError(
            "A document of yours is being completed right now. Try again in a few minutes."
        )


def _delete_what_nobody_can_open(person: Person, now: datetime) -> None:
    readers = Party.objects.exclude(invited_at=None).filter(person__deleted_at=None)
    orphans = visible_to(person).exclude(sender__deleted_at=None)
    for request in orphans:
        if not readers.filter(request=request).exists():
            named = Q(pk=request.sender_id) | Q(pk__in=request.parties.values("person"))
            departed = list(Person.objects.filter(named).exclude(deleted_at=None))
            request.delete()
            for each in departed:
                delete_unused_keys(each, now)
                forget_later(each)


register(
    Holding(
        models=(SigningRequest, Party, Event, StoredFile, Signature), export=_export, erase=_erase
    )
)
