"""The page of a person's keys, and what the scripts that hold them need."""

from typing import Annotated, Any
from uuid import UUID

from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST
from pydantic import BaseModel, Field

from common.downloads import download
from idp.accounts.guards import ask_for, require_fresh_sign_in, require_sign_in
from idp.accounts.sessions import Factor
from voicesig.keys import registry
from voicesig.keys.losses import report_key
from voicesig.keys.models import SignerCertificate, SignerKey
from voicesig.pages.inputs import parsed


class _Wrap(BaseModel):
    passkey_id: int | None = None
    wrapped: Annotated[str, Field(pattern=r"^[A-Za-z0-9+/=]*$")] = ""


class _NewKey(_Wrap):
    signing_jwk: dict[str, Any]
    decryption_jwk: dict[str, Any]
    proof: str


def keyring(request: HttpRequest) -> dict[str, Any]:
    sign_in = require_sign_in(request)
    keys = registry.usable_keys().filter(person=sign_in.person).prefetch_related("wraps")
    passkeys = Authenticator.objects.filter(pk__in=sign_in.passkey_ids)
    return {
        "keys": [_described(key) for key in keys],
        "passkeys": {each.pk: each.data["credential"]["id"] for each in passkeys},
        "claim": registry.possession_claim(sign_in.person),
        "csrf": get_token(request),
        "urls": {
            "challenge": reverse("passkey_challenge"),
            "answer": reverse("passkey_answer"),
            "register": reverse("documents:register_key"),
            "shares": reverse("documents:shares"),
            "confirm": ask_for(
                sign_in.strongest_factor, then=request.get_full_path(), only=True
            ).url,
        },
    }


def _described(key: SignerKey) -> dict[str, Any]:
    return {
        "id": str(key.id),
        "kid": key.kid,
        "protection": key.protection,
        "wraps": {wrap.passkey_id: wrap.wrapped for wrap in key.wraps.all()},
        "wrap_url": reverse("documents:wrap_key", args=[key.id]),
    }


@require_GET
@login_required
def page(request: HttpRequest) -> HttpResponse:
    person = require_sign_in(request).person
    require_fresh_sign_in(request)
    passkeys = list(Authenticator.objects.filter(user=person, type=Factor.PASSKEY))
    keys = []
    for key in registry.usable_keys().filter(person=person).prefetch_related("wraps"):
        opening = {wrap.passkey_id for wrap in key.wraps.all()}
        keys.append((key, [(passkey, passkey.pk in opening) for passkey in passkeys]))
    return render(request, "voicesig/keys.html", {"keys": keys, "keyring": keyring(request)})


@require_POST
def register(request: HttpRequest) -> JsonResponse:
    new = registry.NewKey(**dict(parsed(_NewKey, request.body)))
    key = registry.register_key(require_sign_in(request), new, now=timezone.now())
    return JsonResponse(_described(key), status=201)


@require_POST
def wrap(request: HttpRequest, key_id: UUID) -> JsonResponse:
    sign_in, given = require_sign_in(request), parsed(_Wrap, request.body)
    key = registry.own_key(sign_in.person, str(key_id))
    registry.add_wrap(
        sign_in, key, passkey_id=given.passkey_id or 0, wrapped=given.wrapped, now=timezone.now()
    )
    return JsonResponse(_described(key), status=201)


@require_POST
@login_required
def retire(request: HttpRequest, key_id: UUID) -> HttpResponse:
    require_fresh_sign_in(request)
    key = registry.own_key(require_sign_in(request).person, str(key_id))
    registry.retire_key(key, now=timezone.now())
    messages.success(request, "The key is retired. What it has signed still stands.")
    return redirect("documents:keys")


@require_POST
@login_required
def report(request: HttpRequest, key_id: UUID) -> HttpResponse:
    require_fresh_sign_in(request)
    key = registry.own_key(require_sign_in(request).person, str(key_id))
    report_key(key, stolen=request.POST.get("as") != "lost", now=timezone.now())
    messages.success(request, "That key can sign nothing more. What it has signed still stands.")
    return redirect("portal:devices")


@require_GET
@login_required
def certificate(request: HttpRequest, serial: str) -> HttpResponse:
    person = require_sign_in(request).person
    held = get_object_or_404(SignerCertificate, serial=serial, key__person=person)
    return download(held.pem, f"{held.serial}.pem", "application/x-pem-file")
