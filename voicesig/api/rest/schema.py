"""What the OpenAPI schema says of every operation: its key, its scope and its errors."""

# mypy: allow-untyped-calls

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import Direction, OpenApiParameter, OpenApiResponse

from voicesig.api.idempotency import KEY_PATTERN
from voicesig.api.rest.refusals import ErrorSerializer

_IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    location=OpenApiParameter.HEADER,
    pattern=KEY_PATTERN,
    description="For 24 hours, the same call under this key gets its first answer again.",
)
_ERRORS = {
    "400": "The input is refused.",
    "401": "The key is missing, wrong or revoked.",
    "403": "The key lacks the scope.",
    "404": "The key's owner has sent no such thing.",
    "409": "The request is in the wrong state for this.",
    "429": "Too often.",
    "4XX": "Another refusal.",
    "503": "Busy. Try again after `Retry-After` seconds.",
}


class Schema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        return [_IDEMPOTENCY_KEY] if self.method == "POST" else []

    def get_tags(self) -> list[str]:
        return ["requests"]

    def get_auth(self) -> list[dict[str, Any]]:
        super().get_auth()  # Registers the scheme.
        view: Any = self.view
        return [{"apiKey": [view.scope_for(self.method).value]}]

    def _get_response_bodies(self, direction: Direction = "response") -> dict[str, Any]:
        errors = {
            status: self._get_response_for_code(OpenApiResponse(ErrorSerializer, text), status)
            for status, text in _ERRORS.items()
        }
        return {**super()._get_response_bodies(direction), **errors}


class _KeyScheme(OpenApiAuthenticationExtension):
    target_class = "voicesig.api.rest.authentication.KeyAuthentication"
    name = "apiKey"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "A key from /api/keys/."}


class _NoOtherFields(OpenApiSerializerExtension):
    target_class = "voicesig.api.rest.parsing.Strict"
    match_subclasses = True

    def map_serializer(self, auto_schema: AutoSchema, direction: Direction) -> dict[str, Any]:
        mapped = auto_schema._map_serializer(self.target, direction, bypass_extensions=True)
        return {**mapped, "additionalProperties": False}
