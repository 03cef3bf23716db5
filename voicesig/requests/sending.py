"""Sending a draft, which fixes its original and its statements, and inviting its signers."""

import hashlib
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction

from voicesig.documents.geometry import Box
from voicesig.documents.worker import run_limited
from voicesig.requests import events, files, mail
from voicesig.requests.drafts import statement_for
from voicesig.requests.errors import BadDraftError, WrongStateError
from voicesig.requests.models import Event, Party, SigningRequest
from voicesig.requests.states import Status, lock, require_status
from voicesig.typesetting import Original, Slot, freeze


@dataclass(frozen=True, slots=True)
class Layout:
    """All that the original is made from, apart from the upload."""

    title: str
    reference: str
    slots: list[Slot]


def send(request: SigningRequest, *, now: datetime) -> None:
    """The original is made in a worker, so call this outside any transaction."""
    request.refresh_from_db()
    layout = layout_of(request)
    send_original(request, layout, make_original(files.current_pdf(request), layout), now=now)


def layout_of(request: SigningRequest) -> Layout:
    require_status(request, Status.DRAFT)
    if not (slots := _slots(request)):
        raise BadDraftError("Add at least one person who signs.")
    return Layout(request.title, str(request.id), slots)


def make_original(pdf: bytes, layout: Layout) -> Original:
    task = partial(freeze, title=layout.title, reference=layout.reference)
    return run_limited(task, pdf, layout.slots)


@transaction.atomic
def send_original(
    request: SigningRequest, layout: Layout, original: Original, *, now: datetime
) -> None:
    lock(request, Status.DRAFT)
    if layout_of(request) != layout:
        raise WrongStateError("The draft changed while it was being sent. Send it again.")
    for signer in request.signers:
        signer.statement = statement_for(request, signer.name).to_json()
        signer.box = original.boxes[signer.field].model_dump()
        signer.save()
    files.put(request, files.DOCUMENT, original.pdf)
    request.status, request.sent_at = Status.OPEN, now
    request.expires_at = now + timedelta(days=request.expires_in_days)
    request.pages = [page.model_dump() for page in original.pages]
    request.original_sha256 = hashlib.sha256(original.pdf).hexdigest()
    request.original_length = len(original.pdf)
    request.save()
    events.record(request, Event.Kind.SENT, now=now)
    invite_next(request, now=now)


def _slots(request: SigningRequest) -> list[Slot]:
    return [
        Slot(field=each.field, name=each.name, box=each.box and Box.model_validate(each.box))
        for each in request.signers
    ]


def invite_next(request: SigningRequest, *, now: datetime) -> None:
    """Invite whoever's turn has come. The caller holds the request's lock."""
    unsigned = request.signers.filter(signed_at=None)
    for signer in unsigned[:1] if request.in_order else unsigned:
        if not signer.invited_at:
            ask(signer, Event.Kind.INVITED, now=now)


def ask(signer: Party, kind: Event.Kind, *, now: datetime) -> None:
    """Mail a signer their link, and set their next reminder."""
    request = signer.request
    every = timedelta(days=request.remind_every_days)
    signer.invited_at, signer.mailed_at = signer.invited_at or now, now
    signer.remind_at = now + every if every else None
    signer.save()
    events.record(request, kind, signer, now=now)
    mail.ask_to_sign(signer, kind)
