import logging
from collections.abc import Callable

from django.conf import settings
from django.contrib.sessions.middleware import SessionMiddleware
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from common.errors import SaysoError
from idp.voice.content_policy import content_policy
from sayso.pages import refusal
from voicesig.health import require_signing_keys

Handler = Callable[[HttpRequest], HttpResponse]

_HEADERS = {
    "Content-Security-Policy": content_policy(),
    "Permissions-Policy": "microphone=(self), camera=(), geolocation=()",
    "Cache-Control": "no-store",
}


logger = logging.getLogger(__name__)


def health(get_response: Handler) -> Handler:
    """Answer before the Host header is checked, as probes call by address."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path != "/healthz":
            return get_response(request)
        try:
            require_signing_keys(timezone.now())
        except (SaysoError, ObjectDoesNotExist):
            logger.exception("A key that signing needs is missing or unreadable")
            return JsonResponse({"status": "missing_key"}, status=503)
        return JsonResponse({"status": "ok"})

    return middleware


def browser_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        # Passkeys and cookies belong to `localhost`, and people type 127.0.0.1 too.
        is_page = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
        if is_page and request.get_host().partition(":")[0] != settings.PUBLIC_HOST:
            return HttpResponseRedirect(settings.PUBLIC_URL + request.get_full_path())
        response = get_response(request)
        for name, value in _HEADERS.items():
            response.setdefault(name, value)
        return response

    return middleware


class Sessions(SessionMiddleware):
    """Django deletes a dead session's cookie, though a sign-in may have just replaced it."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response = super().process_response(request, response)
        if not request.session.modified:
            response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        return response


class Refusals(MiddlewareMixin):
    """The one place where a refusal becomes a response."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, SaysoError) or error.status == 500:
            return None
        response = refusal(request, code=error.code, message=str(error), status=error.status)
        if error.status == 503:
            response["Retry-After"] = "2"
        return response
