"""The base of every API view."""

from collections.abc import Callable
from typing import Any, ClassVar

from django.utils import timezone
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from idp.accounts.models import Person
from voicesig.api.errors import BodyTooLargeError, LengthRequiredError
from voicesig.api.idempotency import Effect, run_once
from voicesig.api.keys import limits
from voicesig.api.keys.credentials import require_scope
from voicesig.api.models import ApiKey, Scope


class _WhateverIsAccepted(DefaultContentNegotiation):
    """Each address has one format, and a client that asks for a PDF must get errors too."""

    def select_renderer(
        self, request: Request, renderers: Any, format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        return renderers[0], renderers[0].media_type


class ApiView(APIView):
    content_negotiation_class = _WhateverIsAccepted
    scope_to_read: ClassVar[Scope] = Scope.READ
    max_body_bytes: ClassVar[int] = 2**20

    @classmethod
    def scope_for(cls, method: str | None) -> Scope:
        return cls.scope_to_read if method in ("GET", "HEAD", "OPTIONS") else Scope.WRITE

    @property
    def key(self) -> ApiKey:
        key = self.request.auth
        if not isinstance(key, ApiKey):
            raise TypeError("Only a key may authenticate an API call.")
        return key

    @property
    def owner(self) -> Person:
        return self.key.owner

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        limits.count(self.owner, limits.CALLS, now=timezone.now())
        require_scope(self.key, self.scope_for(request.method))
        length = request.headers.get("Content-Length", "")
        if not length and "Transfer-Encoding" in request.headers:
            raise LengthRequiredError("Send the body whole, with a Content-Length.")
        if length.isdecimal() and int(length) > self.max_body_bytes:
            raise BodyTooLargeError(f"The body may have {self.max_body_bytes:,} bytes at most.")

    def once(self, prepare: Callable[[], Effect], *, status: int = 200) -> Response:
        """Answer a POST. Even its checks go in `prepare`, as a retry must not meet them again."""
        outcome = run_once(
            prepare,
            owner=self.owner,
            key=self.request.headers.get("Idempotency-Key"),
            call=[self.request.path, self.request.data],
            now=timezone.now(),
        )
        headers = {"Idempotent-Replayed": "true"} if outcome.is_replay else {}
        return Response(outcome.body, status=status, headers=headers)
