"""The endpoints that applications call directly."""

from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from idp.levels import Level
from idp.oidc.adapters import Request
from idp.oidc.claims import SCOPES, subject, user_claims
from idp.oidc.keys import key_set
from idp.oidc.server import AUTH_METHODS, authorization_behind, server

View = Callable[[HttpRequest], HttpResponse]


def _for_any_origin(view: View) -> View:
    """Let browser apps call a view. These views read no cookie, so any origin is safe."""

    @csrf_exempt
    @wraps(view)
    def wrapper(request: HttpRequest) -> HttpResponse:
        response = HttpResponse(status=204) if request.method == "OPTIONS" else view(request)
        response["Access-Control-Allow-Origin"] = "*"
        response["Access-Control-Allow-Headers"] = "Authorization"
        return response

    return wrapper


@_for_any_origin
@require_safe
def discovery(request: HttpRequest) -> HttpResponse:
    issuer = settings.PUBLIC_URL
    return JsonResponse(
        {
            "issuer": issuer,
            "authorization_endpoint": issuer + reverse("oidc:authorize"),
            "token_endpoint": issuer + reverse("oidc:token"),
            "userinfo_endpoint": issuer + reverse("oidc:userinfo"),
            "jwks_uri": issuer + reverse("oidc:jwks"),
            "scopes_supported": SCOPES,
            "response_types_supported": ["code"],
            "response_modes_supported": ["query"],
            "grant_types_supported": ["authorization_code"],
            "subject_types_supported": ["pairwise"],
            "id_token_signing_alg_values_supported": ["RS256"],
            "token_endpoint_auth_methods_supported": AUTH_METHODS,
            "code_challenge_methods_supported": ["S256"],
            "acr_values_supported": [level.acr for level in Level],
            "prompt_values_supported": ["none", "login", "consent", "select_account"],
            "claims_supported": [
                *("iss", "sub", "aud", "exp", "iat", "nonce", "auth_time", "acr", "amr"),
                *("name", "email", "email_verified"),
            ],
            "authorization_response_iss_parameter_supported": True,
            "request_uri_parameter_supported": False,
        }
    )


@_for_any_origin
@require_safe
def jwks(request: HttpRequest) -> HttpResponse:
    return JsonResponse(key_set().as_dict(private=False))


@_for_any_origin
@require_POST
def token(request: HttpRequest) -> HttpResponse:
    return server.create_token_response(Request(request, request.POST))


@_for_any_origin
@require_http_methods(["GET", "POST"])
def userinfo(request: HttpRequest) -> HttpResponse:
    scheme, _, credential = request.headers.get("Authorization", "").partition(" ")
    access_token = credential if scheme.lower() == "bearer" else request.POST.get("access_token")
    if not access_token:
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    grant = authorization_behind(access_token, now=timezone.now())
    if grant is None:
        challenge = {"WWW-Authenticate": 'Bearer error="invalid_token"'}
        return JsonResponse({"error": "invalid_token"}, status=401, headers=challenge)
    sub = subject(grant.person, grant.application)
    return JsonResponse({"sub": sub, **user_claims(grant.person, grant.scope)})
