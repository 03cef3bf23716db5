"""A sent request's page, and what its sender can do there."""

from collections.abc import Callable
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from common.errors import SaysoError
from idp.accounts.guards import require_sign_in
from voicesig.evidence.sharing import recorded_signatures
from voicesig.pages.keys import keyring
from voicesig.requests import access, changes
from voicesig.requests.models import SigningRequest
from voicesig.requests.states import Status
from voicesig.signing.completion import awaiting_timestamp


@require_GET
@login_required
def page(request: HttpRequest, request_id: UUID) -> HttpResponse:
    person = require_sign_in(request).person
    document = access.visible_request(person, request_id)
    if document.status == Status.DRAFT:
        return redirect("documents:people", document.id)
    if own := access.own_party(person, document):
        access.note_opened(own, person, now=timezone.now())
    is_sender = document.sender_id == person.pk
    stuck = document.status == Status.FINISHING and document.stalled_at
    recorded = recorded_signatures().filter(party__request=document)
    context = {
        "document": document,
        "own": own,
        "is_sender": is_sender,
        "can_correct": is_sender and document.status in (Status.OPEN, Status.COMPLETED),
        "can_void": is_sender and (document.status == Status.OPEN or stuck),
        "awaits_timestamp": not document.closed_at and awaiting_timestamp(document),
        "recorded": set(recorded.values_list("party", flat=True)),
        "keyring": keyring(request),
    }
    return render(request, "voicesig/request.html", context)


@require_POST
@login_required
def remind(request: HttpRequest, request_id: UUID, party_id: UUID) -> HttpResponse:
    document = access.sent_request(require_sign_in(request).person, request_id)
    party = get_object_or_404(document.parties, pk=party_id)
    done = f"{party.name} has been reminded."
    return _change(request, document, lambda: changes.remind(party, now=timezone.now()), done)


@require_POST
@login_required
def correct(request: HttpRequest, request_id: UUID, party_id: UUID) -> HttpResponse:
    document = access.sent_request(require_sign_in(request).person, request_id)
    party, email = get_object_or_404(document.parties, pk=party_id), request.POST.get("email", "")
    return _change(
        request,
        document,
        lambda: changes.correct_address(party, email, now=timezone.now()),
        f"The address of {party.name} is corrected.",
    )


@require_POST
@login_required
def void(request: HttpRequest, request_id: UUID) -> HttpResponse:
    document = access.sent_request(require_sign_in(request).person, request_id)
    reason, done = request.POST.get("reason", ""), "It is voided, and everyone has been told."
    return _change(
        request, document, lambda: changes.void(document, reason, now=timezone.now()), done
    )


def _change(
    request: HttpRequest, document: SigningRequest, change: Callable[[], None], done: str
) -> HttpResponse:
    try:
        change()
    except SaysoError as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, done)
    return redirect(document)
