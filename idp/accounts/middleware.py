from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.utils.deprecation import MiddlewareMixin

_MOST_BRACKETS = 50  # A passkey's answer has about five.


class LimitCredentialNesting(MiddlewareMixin):
    """allauth parses a passkey's answer as JSON, and deep nesting would exhaust the stack."""

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        if request.path.startswith("/accounts/2fa/"):
            credential = request.POST.get("credential", "")
            if credential.count("[") + credential.count("{") > _MOST_BRACKETS:
                return HttpResponseBadRequest("That is not a passkey's answer.")
        return None
