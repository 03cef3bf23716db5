"""Listening to a recording and sharing it. The browser decrypts: the server has no key."""

from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST
from pydantic import BaseModel

from idp.accounts.guards import require_sign_in
from idp.accounts.models import Person
from voicecore.statements import Statement
from voicesig.evidence import sharing, store
from voicesig.pages.inputs import parsed
from voicesig.pages.keys import keyring
from voicesig.requests import access
from voicesig.signing.models import Signature


class _Shared(BaseModel):
    kid: str
    entry: dict[str, Any]


def _recorded(request: HttpRequest, request_id: UUID, party_id: UUID) -> tuple[Person, Signature]:
    person = require_sign_in(request).person
    document = access.visible_request(person, request_id)
    if own := access.own_party(person, document):
        access.note_opened(own, person, now=timezone.now())
    recorded = sharing.recorded_signatures().filter(party__request=document)
    return person, get_object_or_404(recorded, party=party_id)


@require_GET
@login_required
def page(request: HttpRequest, request_id: UUID, party_id: UUID) -> HttpResponse:
    person, signature = _recorded(request, request_id, party_id)
    holders = sharing.holders(signature)
    context = {
        "document": signature.party.request,
        "signature": signature,
        "phrases": Statement.from_json(signature.statement).phrases,
        "kids": sorted(sharing.kids_of(signature)),
        "is_holder": person in holders,
        "other_holders": sorted(each.name or each.email for each in holders - {person}),
        "keyring": keyring(request),
    }
    return render(request, "voicesig/recording.html", context)


@require_GET
def sealed(request: HttpRequest, request_id: UUID, party_id: UUID) -> JsonResponse:
    person, signature = _recorded(request, request_id, party_id)
    model = store.model_of(signature) if signature.key.person_id == person.pk else None
    return JsonResponse({"evidence": store.evidence_of(signature), "model": model})


@require_GET
def shares_due(request: HttpRequest) -> JsonResponse:
    due = [
        {
            "url": reverse(
                "documents:share", args=[each.signature.party.request_id, each.signature.party_id]
            ),
            "recipients": each.signature.recipients,
            "name": each.key.person.name or each.key.person.email,
            "kid": each.key.kid,
            "jwk": each.key.decryption_jwk,
        }
        for each in sharing.shares_due_from(require_sign_in(request).person)
    ]
    return JsonResponse({"due": due})


@require_POST
def share(request: HttpRequest, request_id: UUID, party_id: UUID) -> JsonResponse:
    person, signature = _recorded(request, request_id, party_id)
    shared = parsed(_Shared, request.body)
    sharing.share_as_holder(person, signature, shared.kid, shared.entry, now=timezone.now())
    return JsonResponse({"status": "done"})
