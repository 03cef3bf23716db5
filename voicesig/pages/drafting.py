"""A draft's three pages: its people, its key terms, and placing boxes before it is sent."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST

from common.errors import SaysoError
from idp.accounts.guards import require_fresh_sign_in, require_sign_in
from voicesig.documents.geometry import Box
from voicesig.pages.forms import OptionsForm, PartyRows, TermRows, as_posted
from voicesig.pages.inputs import parsed
from voicesig.pages.keys import keyring
from voicesig.requests import access, drafts
from voicesig.requests.errors import WrongStateError
from voicesig.requests.models import SigningRequest
from voicesig.requests.sending import send
from voicesig.requests.states import Status
from voicesig.typesetting import MIN_BOX_PT


def _own(request: HttpRequest, request_id: UUID) -> SigningRequest:
    return access.sent_request(require_sign_in(request).person, request_id)


@require_http_methods(["GET", "POST"])
@login_required
def people(request: HttpRequest, request_id: UUID) -> HttpResponse:
    if (draft := _own(request, request_id)).status != Status.DRAFT:
        return redirect(draft)
    stored = drafts.options_of(draft)
    rows = PartyRows(request.POST or None, initial=draft.parties.values("name", "email", "role"))
    options = OptionsForm(request.POST or None, initial=asdict(stored))
    context: dict[str, Any] = {"document": draft, "rows": rows, "options": options}
    if rows.is_valid() and options.is_valid():
        boxes = {each.email: Box.model_validate(each.box) for each in draft.signers if each.box}
        recipients = [
            drafts.Recipient(**row, box=boxes.get(row["email"].lower()))
            for row in rows.cleaned_data
            if row["email"]
        ]
        try:
            with transaction.atomic():
                drafts.set_parties(draft, recipients)
                drafts.set_options(draft, drafts.Options(**asdict(stored) | options.cleaned_data))
        except SaysoError as refusal:
            context["refusal"] = str(refusal)
        else:
            return redirect("documents:terms", draft.id)
    return render(request, "voicesig/draft/people.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def terms(request: HttpRequest, request_id: UUID) -> HttpResponse:
    if (draft := _own(request, request_id)).status != Status.DRAFT:
        return redirect(draft)
    rows = TermRows(request.POST or as_posted(draft.key_terms))
    context: dict[str, Any] = {"document": draft, "rows": rows}
    if rows.is_valid():
        try:
            if request.method == "POST":
                drafts.set_terms(draft, [row.key_term for row in rows if row.key_term])
            context["statements"] = _statements(draft)
        except SaysoError as refusal:
            context["refusal"] = str(refusal)
        else:
            if "onward" in request.POST:
                return redirect("documents:review", draft.id)
    return render(request, "voicesig/draft/terms.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def review(request: HttpRequest, request_id: UUID) -> HttpResponse:
    if (draft := _own(request, request_id)).status != Status.DRAFT:
        return redirect(draft)
    keys, shown = keyring(request), drafts.fingerprint(draft)
    if request.method == "GET" and not (keys["keys"] or keys["passkeys"]):
        require_fresh_sign_in(request)  # Sending makes the sender's first key.
    context: dict[str, Any] = {"document": draft, "keyring": keys, "shown": shown}
    context["least"] = MIN_BOX_PT
    try:
        if request.method == "POST":
            if request.POST.get("shown") != shown:
                raise WrongStateError("This draft has changed in another tab. Check it again.")
            typed = {each.id: request.POST.get(f"box-{each.id}") for each in draft.signers}
            drafts.place_boxes(draft, {pk: parsed(Box, box) for pk, box in typed.items() if box})
        context["statements"] = _statements(draft)
        if "send" in request.POST:
            send(draft, now=timezone.now())
            messages.success(request, "Sent.")
            return redirect(draft)
    except SaysoError as refusal:
        if _own(request, request_id).status != Status.DRAFT:  # A double click has sent it.
            return redirect(draft)
        context["refusal"] = str(refusal)
    return render(request, "voicesig/draft/review.html", context)


@require_POST
@login_required
def delete(request: HttpRequest, request_id: UUID) -> HttpResponse:
    drafts.delete_draft(_own(request, request_id))
    messages.success(request, "The draft is deleted.")
    return redirect("documents:home")


def _statements(draft: SigningRequest) -> list[tuple[str, str]]:
    names = [signer.name for signer in draft.signers] or ["the signer"]
    return [(name, drafts.statement_for(draft, name).display) for name in names]
