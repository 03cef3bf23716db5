"""Example Bank: a service provider to try Sayso with. It keeps its state in cookies of its own."""

import json
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from idp.applications.models import Application
from idp.levels import Level
from sayso.demo.client import Attempt, Client, SignInFailedError
from sayso.wsgi import in_process_client

CLIENT_ID = "demo"
NAME = "Example Bank"

_PATH = "/demo/"
_SIGNED_IN = "demo_claims"
_COOKIE_AGE_S = 3600


def _redirect_uri() -> str:
    return f"{settings.PUBLIC_URL}{_PATH}callback"


def register_demo_provider() -> None:
    """Follow the port, which may differ at each start. A public instance has no demo."""
    if settings.IS_LOCAL:
        Application.objects.get_or_create(client_id=CLIENT_ID, defaults={"name": NAME})
    uris = [_redirect_uri()] if settings.IS_LOCAL else []
    Application.objects.filter(client_id=CLIENT_ID).update(redirect_uris=uris)


def _client() -> Client:
    return Client(in_process_client(), settings.PUBLIC_URL, CLIENT_ID, _redirect_uri())


def _remember(response: HttpResponse, name: str, value: dict[str, Any]) -> HttpResponse:
    cookie = signing.dumps(value, salt=name)
    response.set_cookie(name, cookie, _COOKIE_AGE_S, path=_PATH, httponly=True, samesite="Lax")
    return response


def _recall(request: HttpRequest, name: str) -> Any:
    try:
        return signing.loads(request.COOKIES.get(name, ""), salt=name, max_age=_COOKIE_AGE_S)
    except signing.BadSignature:
        return None


@require_GET
def home(request: HttpRequest) -> HttpResponse:
    claims = _recall(request, _SIGNED_IN)
    context = {"claims": claims, "claims_json": json.dumps(claims, indent=2, ensure_ascii=False)}
    return render(request, "demo/home.html", context)


@require_GET
def sign_in(request: HttpRequest) -> HttpResponse:
    attempt = Attempt()
    level = Level.VOICE if "voice" in request.GET else Level.PASSWORD
    response = redirect(_client().authorization_url(attempt, acr_values=level.acr))
    return _remember(response, f"demo_{attempt.state}", asdict(attempt))


@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    cookie = f"demo_{request.GET.get('state')}"
    attempt = _recall(request, cookie)
    if not (attempt and "state" in attempt) or request.GET.get("iss") != settings.PUBLIC_URL:
        raise SignInFailedError("This browser did not start that sign-in, or has finished it.")
    if error := request.GET.get("error"):
        response = render(request, "demo/home.html", {"error": error})
    else:
        claims = _client().redeem(Attempt(**attempt), request.GET.get("code", ""))
        response = _remember(redirect("demo"), _SIGNED_IN, claims)
    response.delete_cookie(cookie, path=_PATH)
    return response


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    response = redirect("demo")
    response.delete_cookie(_SIGNED_IN, path=_PATH)
    return response
