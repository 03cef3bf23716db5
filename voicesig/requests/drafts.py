"""Making and editing a draft. Pages and the API share these rules."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import datetime, timedelta
from uuid import UUID, uuid4

import httpx
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction

from idp.accounts.models import Person
from voicecore.statements import Kind, Statement, Term, check_term, compose
from voicesig.documents.geometry import Box
from voicesig.documents.intake import Document, take_in
from voicesig.requests import files, typed
from voicesig.requests.errors import BadDraftError, TooOftenError
from voicesig.requests.models import KeyTerm, Party, SigningRequest
from voicesig.requests.proposals import choose_terms
from voicesig.requests.states import Status, lock

MAX_PARTIES = 20
MAX_TERMS = 30
MAX_DAYS = 365


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipient:
    name: str
    email: str
    role: str = Party.Role.SIGNER
    box: Box | None = None
    id: UUID = field(default_factory=uuid4)


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    message: str = ""
    in_order: bool = False
    voice_required: bool = True
    expires_in_days: int = 30
    remind_every_days: int = 3
    return_url: str = ""


def create_draft(sender: Person, data: bytes, *, filename: str, now: datetime) -> SigningRequest:
    """Parse an upload in a worker, so call this outside any transaction."""
    document = read_upload(sender, data, filename=filename, now=now)
    return store_draft(sender, document, request_id=uuid4(), now=now)


def read_upload(sender: Person, data: bytes, *, filename: str, now: datetime) -> Document:
    recent = sender.sent_requests.filter(created_at__gt=now - timedelta(days=1))
    if recent.count() >= settings.DOCUMENTS_PER_DAY:
        raise TooOftenError(f"An account may add {settings.DOCUMENTS_PER_DAY} documents a day.")
    return take_in(data, filename=filename, scratch=settings.HOME_FOLDER)


def store_draft(
    sender: Person, document: Document, *, request_id: UUID, now: datetime
) -> SigningRequest:
    request = SigningRequest(
        id=request_id,
        sender=sender,
        pages=[page.model_dump() for page in document.pages],
        notices=list(document.notices),
        created_at=now,
    )
    _assign_terms(request, choose_terms(document.proposals))
    with transaction.atomic():
        request.save(force_insert=True)
        files.put(request, files.DOCUMENT, document.pdf)
    return request


@transaction.atomic
def set_terms(request: SigningRequest, terms: Sequence[KeyTerm]) -> None:
    lock(request, Status.DRAFT)
    if len(terms) > MAX_TERMS:
        raise BadDraftError(f"A document may have {MAX_TERMS} key terms at most.")
    for each in terms:
        if each.read_aloud:
            check_term(each.term)
    _assign_terms(request, terms)
    request.save()


def _assign_terms(request: SigningRequest, terms: Sequence[KeyTerm]) -> None:
    titles = [each.term.text for each in terms if each.read_aloud and each.term.kind == Kind.TITLE]
    if len(titles) != 1:
        raise BadDraftError("The key terms must have exactly one title, which is read aloud.")
    request.title = typed.one_line(titles[0])[:200]
    request.terms = [each.model_dump(mode="json") for each in terms]


@transaction.atomic
def set_parties(request: SigningRequest, recipients: Sequence[Recipient]) -> None:
    """Replace everyone. Signers who sign in order do so in this one."""
    lock(request, Status.DRAFT)
    if len(recipients) > MAX_PARTIES:
        raise BadDraftError(f"A document may go to {MAX_PARTIES} people at most.")
    request.parties.all().delete()
    for position, recipient in enumerate(recipients):
        if not 0 < len(name := typed.one_line(recipient.name)) <= 150:
            raise BadDraftError("Everyone needs a name, of 150 characters at most.")
        request.parties.create(
            id=recipient.id,
            position=position,
            role=Party.Role(recipient.role),
            name=name,
            email=unused_address(request, recipient.email),
            box=_stored_box(request, recipient.box),
        )


@transaction.atomic
def place_boxes(request: SigningRequest, boxes: Mapping[UUID, Box]) -> None:
    """Place these signers' boxes. The others sign on an added page."""
    lock(request, Status.DRAFT)
    for signer in request.signers:
        signer.box = _stored_box(request, boxes.get(signer.id))
        signer.save(update_fields=["box"])


def _stored_box(request: SigningRequest, box: Box | None) -> dict[str, float] | None:
    if box and box.page >= len(request.pages):
        raise BadDraftError(f"A signature box is beyond the last of {len(request.pages)} pages.")
    return box.model_dump() if box else None


@transaction.atomic
def set_options(request: SigningRequest, options: Options) -> None:
    lock(request, Status.DRAFT)
    if not (
        1 <= options.expires_in_days <= MAX_DAYS and 0 <= options.remind_every_days <= MAX_DAYS
    ):
        raise BadDraftError(f"Expiry and reminders may be {MAX_DAYS} days away at most.")
    options = replace(options, message=typed.message(options.message))
    if options.return_url:
        try:
            URLValidator(["https", "http"])(options.return_url)
            httpx.URL(options.return_url)  # It refuses control characters too.
        except (ValidationError, httpx.InvalidURL):
            raise BadDraftError("The return URL must be a whole http or https address.") from None
    for name, value in asdict(options).items():
        setattr(request, name, value)
    request.save()


def options_of(request: SigningRequest) -> Options:
    return Options(**{each.name: getattr(request, each.name) for each in fields(Options)})


@transaction.atomic
def copy_people_and_options(earlier: SigningRequest, *, to: SigningRequest) -> None:
    set_options(to, options_of(earlier))
    set_parties(to, [Recipient(**each) for each in earlier.parties.values("name", "email", "role")])


@transaction.atomic
def delete_draft(request: SigningRequest) -> None:
    lock(request, Status.DRAFT)
    request.delete()


def statement_for(request: SigningRequest, signer_name: str) -> Statement:
    spoken: list[Term] = [each.term for each in request.key_terms if each.read_aloud]
    return compose(signer_name, spoken)


def fingerprint(request: SigningRequest) -> str:
    """Changes whenever the draft's people, terms or options do."""
    people = list(request.parties.values_list("name", "email", "role"))
    content = json.dumps([people, request.terms, asdict(options_of(request))])
    return hashlib.sha256(content.encode()).hexdigest()


def unused_address(request: SigningRequest, text: str) -> str:
    address = typed.address(text)
    if request.parties.filter(email=address).exists():
        raise BadDraftError(f"{address} is already on this document. Each address counts once.")
    return address
