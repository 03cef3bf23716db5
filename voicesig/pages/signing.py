"""A signer's pages: reading and consenting, confirming, signing and declining."""

import base64
from datetime import datetime, timedelta
from typing import Annotated
from urllib.parse import urlencode, urlsplit
from uuid import UUID

from allauth.account.adapter import get_adapter
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST
from pydantic import Base64Bytes, BaseModel, Field

from idp.accounts.guards import ask_for, require_sign_in
from idp.accounts.sessions import SignIn
from idp.login.policy import Passkeys
from idp.voice.waiting import has_ever_enrolled
from voicecore.statements import Statement
from voicesig.keys.registry import own_key
from voicesig.pages.inputs import parsed
from voicesig.pages.keys import keyring
from voicesig.requests import access, changes
from voicesig.requests.models import Party
from voicesig.signing import assent, signatures
from voicesig.signing.assent import CannotSignError, Stage


class _Consent(BaseModel):
    agreed_to: str
    key: str
    by_voice: bool
    utc_offset_minutes: Annotated[int, Field(ge=-12 * 60, le=14 * 60)]


class _Signed(BaseModel):
    signed_sha256: str
    signature: Base64Bytes


def _signer(request: HttpRequest, request_id: UUID) -> tuple[Party, SignIn, datetime]:
    sign_in, now = require_sign_in(request), timezone.now()
    party = access.own_party(sign_in.person, access.visible_request(sign_in.person, request_id))
    if party is None or party.role != Party.Role.SIGNER:
        raise CannotSignError("You have not been asked to sign this document.")
    access.note_opened(party, sign_in.person, now=now)
    return party, sign_in, now


@require_GET
@login_required
def page(request: HttpRequest, request_id: UUID) -> HttpResponse:
    party, sign_in, now = _signer(request, request_id)
    if not party.is_awaited:
        return redirect(party.request)
    context = {"document": party.request, "party": party, "keyring": keyring(request)}
    signature = None if "again" in request.GET else assent.under_way(party, sign_in, now=now)
    if signature and (stage := assent.stage_of(signature, sign_in, now=now)) != Stage.SPEAK:
        factor = assent.confirming_factor(signature, sign_in)
        passkeys = sign_in.passkey_ids
        if not signature.by_voice:
            passkeys = Passkeys.of(sign_in, now=now).counting
        context |= {
            "signature": signature,
            "statement": signature.statement and Statement.from_json(signature.statement).display,
            "factor": factor if stage == Stage.CONFIRM else "",
            "confirming_passkeys": sorted(passkeys),
            "confirm_url": ask_for(factor, then=party.signing_path, only=True).url,
        }
        return render(request, "voicesig/confirm.html", context)
    context |= {
        "statement": Statement.from_json(party.statement).display,
        "consent": assent.CONSENT,
        "passkeys": Passkeys.of(sign_in, now=now),
        "will_wait": has_ever_enrolled(sign_in.person),
    }
    return render(request, "voicesig/read.html", context)


@require_POST
def consent(request: HttpRequest, request_id: UUID) -> JsonResponse:
    (party, sign_in, now), given = _signer(request, request_id), parsed(_Consent, request.body)
    if given.agreed_to != assent.CONSENT:
        raise CannotSignError("Agree to sign electronically first. Load the page again.")
    signature = assent.begin_signing(
        party,
        sign_in,
        own_key(sign_in.person, given.key),
        by_voice=given.by_voice,
        day=(now + timedelta(minutes=given.utc_offset_minutes)).date(),
        ip_address=get_adapter().get_client_ip(request),
        now=now,
    )
    step = signature.step_id
    return JsonResponse(
        {"next": reverse("voice:step", args=[step]) if step else party.signing_path}
    )


@require_POST
def prepare(request: HttpRequest, request_id: UUID) -> JsonResponse:
    party, sign_in, now = _signer(request, request_id)
    to_sign = signatures.prepare_signature(party, sign_in, now=now)
    return JsonResponse({"to_sign": base64.b64encode(to_sign).decode()})


@require_POST
def submit(request: HttpRequest, request_id: UUID) -> JsonResponse:
    (party, sign_in, now), signed = _signer(request, request_id), parsed(_Signed, request.body)
    signatures.submit_signature(
        party, sign_in, signed_sha256=signed.signed_sha256, value=signed.signature, now=now
    )
    return JsonResponse({"next": _leave(request, party, "signed", "You have signed.")})


@require_POST
@login_required
def decline(request: HttpRequest, request_id: UUID) -> HttpResponse:
    party, _, now = _signer(request, request_id)
    if not party.declined_at:
        changes.decline(party, request.POST.get("reason", ""), now=now)
    return redirect(_leave(request, party, "declined", "You have declined, and everyone is told."))


def _leave(request: HttpRequest, party: Party, event: str, message: str) -> str:
    document = party.request
    if document.return_url:
        query = {"request": str(document.id), "party": str(party.id), "event": event}
        url = urlsplit(document.return_url)  # Its own query may be signed, so it stays as it is.
        return url._replace(query="&".join(filter(None, [url.query, urlencode(query)]))).geturl()
    messages.success(request, message)
    return document.get_absolute_url()
