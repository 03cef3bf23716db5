"""Several use cases as one call, which has all of its effect or none."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from datetime import datetime
from typing import Any
from uuid import uuid4

from django.db import transaction

from idp.accounts.models import Person
from voicecore.statements import StatementTooLongError, Term
from voicesig.api.rest.refusals import about
from voicesig.documents.geometry import Box
from voicesig.requests import drafts, sending
from voicesig.requests.models import KeyTerm, Party, SigningRequest
from voicesig.requests.states import Status, lock
from voicesig.typesetting.errors import BadBoxError

_ROLES = {"signers": Party.Role.SIGNER, "copies": Party.Role.COPY}


def prepare_request(
    sender: Person, wanted: Mapping[str, Any], *, now: datetime
) -> Callable[[], SigningRequest]:
    """Do the slow work for a new request, and return the function that stores it."""
    upload = wanted["document"]
    with about("document"):
        document = drafts.read_upload(
            sender, upload["content"], filename=upload["filename"], now=now
        )
    # The original names the request and its signers, so their ids are chosen beforehand.
    request_id = uuid4()
    wanted = {
        **wanted,
        **{name: [{**each, "id": uuid4()} for each in wanted.get(name, [])] for name in _ROLES},
    }

    def store_draft(pdf: bytes = document.pdf) -> SigningRequest:
        stored = replace(document, pdf=pdf)
        request = drafts.store_draft(sender, stored, request_id=request_id, now=now)
        edit_draft(request, wanted)
        return request

    if not wanted["send"]:
        return store_draft
    # A rehearsal: it meets a draft's refusals and yields its layout, and then never happened.
    with transaction.atomic():
        rehearsed = store_draft(pdf=b"")
        with about("signers"):
            layout = sending.layout_of(rehearsed)
        transaction.set_rollback(True)
    with about("signers", BadBoxError):
        original = sending.make_original(document.pdf, layout)

    def store_and_send() -> SigningRequest:
        request = store_draft(pdf=b"")  # The original takes the upload's place.
        with about("terms", StatementTooLongError):
            sending.send_original(request, layout, original, now=now)
        return request

    return store_and_send


@transaction.atomic
def edit_draft(request: SigningRequest, wanted: Mapping[str, Any]) -> None:
    lock(request, Status.DRAFT)
    if "terms" in wanted:
        with about("terms"):
            drafts.set_terms(request, _key_terms(request, wanted["terms"]))
    if wanted.keys() & _ROLES:
        with about("signers" if wanted.get("signers") else "copies"):
            drafts.set_parties(request, _recipients(request, wanted))
    names = [option.name for option in fields(drafts.Options)]
    options = {name: wanted.get(name, getattr(request, name)) for name in names}
    with about("return_url"):  # The other options' limits are part of their form.
        drafts.set_options(request, drafts.Options(**options))


def _key_terms(request: SigningRequest, given: list[dict[str, Any]]) -> list[KeyTerm]:
    found_at = {each.term.text: each.box for each in request.key_terms}
    return [
        KeyTerm(
            term=Term(kind=each["kind"], text=each["text"], label=each["label"]),
            box=found_at.get(each["text"]),
            read_aloud=each["read_aloud"],
        )
        for each in given
    ]


def _recipients(request: SigningRequest, wanted: Mapping[str, Any]) -> list[drafts.Recipient]:
    recipients = []
    for name, role in _ROLES.items():
        if name in wanted:
            recipients += [drafts.Recipient(**each, role=role) for each in wanted[name]]
        else:
            recipients += [_unchanged(party) for party in request.parties.filter(role=role)]
    return recipients


def _unchanged(party: Party) -> drafts.Recipient:
    box = party.box and Box.model_validate(party.box)
    return drafts.Recipient(
        id=party.id, name=party.name, email=party.email, role=party.role, box=box
    )
