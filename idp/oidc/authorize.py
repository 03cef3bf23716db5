"""The authorization endpoint: OpenID Connect's requests and answers around the login policy."""

from datetime import datetime
from typing import cast
from uuid import UUID

from authlib.oauth2 import OAuth2Error
from authlib.oauth2.rfc6749 import AccessDeniedError
from authlib.oidc.core.errors import InteractionRequiredError, LoginRequiredError
from authlib.oidc.unmet_authentication_requirements import UnmetAuthenticationRequirementsError
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.http import urlencode
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_http_methods

from common.errors import SaysoError
from idp.accounts.sessions import current_sign_in
from idp.levels import Level
from idp.login import policy
from idp.login.models import LoginRequest
from idp.login.pending import finish, pending_login
from idp.login.views import interact
from idp.oidc.adapters import Request, Session
from idp.oidc.server import CodeGrant, server

MAX_REQUEST_LENGTH = 8192
_LONGEST_MAX_AGE_S = 365 * 24 * 3600


class BadAuthorizationRequestError(SaysoError):
    """A request that cannot be answered at the application, so the person is told instead."""

    code = "bad_authorization_request"


@csrf_exempt
@require_http_methods(["GET", "POST"])
def authorize(request: HttpRequest) -> HttpResponse:
    parameters = request.POST if request.method == "POST" else request.GET
    if len(parameters.urlencode()) > MAX_REQUEST_LENGTH:
        raise BadAuthorizationRequestError("The application's sign-in request is too long.")
    if request.method == "POST":
        # A browser leaves the session cookie out of a cross-site POST, but sends it with a GET.
        return HttpResponse(status=303, headers={"Location": f"?{parameters.urlencode()}"})
    return _advance(request, parameters, None, now=timezone.now())


@require_GET
def resume(request: HttpRequest, login_id: UUID) -> HttpResponse:
    now = timezone.now()
    login = pending_login(login_id, now=now)
    return _advance(request, QueryDict(urlencode(login.parameters)), login, now=now)


def _advance(
    request: HttpRequest, parameters: QueryDict, stored: LoginRequest | None, *, now: datetime
) -> HttpResponse:
    oauth, sign_in = Request(request, parameters), current_sign_in(request)
    try:
        session = Session(sign_in, stored.created_at if stored else now)
        grant = cast("CodeGrant", server.get_consent_grant(oauth, session=session))
    except OAuth2Error as error:
        if error.redirect_uri:
            return server.handle_error_response(oauth, error)
        cause = error.get_error_description() or error.error
        raise BadAuthorizationRequestError(
            f"The application's sign-in request is not valid. {cause}"
        ) from None

    login = stored or _read_login(grant, now=now)
    decision = policy.decide(login, sign_in, now=now)
    if isinstance(decision, policy.Granted | policy.Refused) or grant.silent:
        with transaction.atomic():
            finish(login, now=now)
            if isinstance(decision, policy.Granted):
                grant.granted = decision
                return server.create_authorization_response(oauth, oauth.user, grant)
            return server.create_authorization_response(oauth, grant=grant, error=_error(decision))
    if not stored:
        login.save()
        if sign_in:  # So that a reload continues this login, rather than starting another.
            return redirect(login)
    return interact(request, login, sign_in, decision, now=now)


def _read_login(grant: CodeGrant, *, now: datetime) -> LoginRequest:
    """Restate a request that Authlib has validated in the policy's terms."""
    parameters = grant.request.payload.data
    prompts = set(parameters.get("prompt", "").split())
    max_age_s = (
        min(int(parameters["max_age"]), _LONGEST_MAX_AGE_S) if "max_age" in parameters else None
    )
    # Authlib also asks for a login when `id_token_hint` names someone else.
    must_sign_in = "login" in prompts or "login" in grant.interactions
    return LoginRequest(
        application=grant.client.application,
        parameters=parameters,
        created_at=now,
        levels=Level.from_acr_values(parameters.get("acr_values", "")),
        max_age_s=0 if must_sign_in else max_age_s,
        needs_confirmation=bool(prompts & {"consent", "select_account"}),
    )


def _error(decision: policy.Decision) -> OAuth2Error:
    match decision:
        case policy.Refused(level_unmet=True):
            return UnmetAuthenticationRequirementsError()
        case policy.Refused():
            return AccessDeniedError()
        case policy.NeedsSignIn():
            return LoginRequiredError()
    return InteractionRequiredError()
