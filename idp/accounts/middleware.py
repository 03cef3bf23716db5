from typing import Any

from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from idp.accounts.browsers import note_visit
from idp.accounts.models import Person
from idp.accounts.sessions import session_id_of

_MOST_BRACKETS = 50  # A passkey's answer has about five.


class TrackBrowsers(MiddlewareMixin):
    """Notes each signed-in browser, and signs out one that its owner has ended from another."""

    def process_request(self, request: HttpRequest) -> None:
        if not request.session.session_key or not isinstance(request.user, Person):
            return
        if not note_visit(request, request.user, session_id_of(request), now=timezone.now()):
            logout(request)


class LimitCredentialNesting(MiddlewareMixin):
    """allauth parses a passkey's answer as JSON, and deep nesting would exhaust the stack."""

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        if request.path.startswith("/accounts/2fa/"):
            credential = request.POST.get("credential", "")
            if credential.count("[") + credential.count("{") > _MOST_BRACKETS:
                return HttpResponseBadRequest("That is not a passkey's answer.")
        return None
