"""Every failure of a call, in the project's shape: a code, a message, and the fields at fault."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import TooManyFieldsSent
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.settings import api_settings

from common.errors import SaysoError
from voicesig.api.errors import BadContentTypeError, RateLimitedError

logger = logging.getLogger(__name__)


class ErrorSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:  # DRF has its own use for an attribute named `fields`.
        return {
            "error": serializers.CharField(help_text="A code that never changes."),
            "message": serializers.CharField(help_text="The cause, for a person to read."),
            "fields": serializers.DictField(
                child=serializers.ListField(child=serializers.CharField()),
                required=False,
                help_text="What is wrong with each field, by a path such as `signers.0.email`.",
            ),
        }


@contextmanager
def about(field: str, kind: type[SaysoError] = SaysoError) -> Iterator[None]:
    """Name the field at fault, if a use case refuses its input."""
    try:
        yield
    except kind as refusal:
        if refusal.status == 400:
            vars(refusal)["field"] = field
        raise


def to_response(error: Exception, context: object) -> Response:
    if isinstance(error, exceptions.UnsupportedMediaType):
        error = BadContentTypeError("Send the body as “Content-Type: application/json”.")
    if isinstance(error, TooManyFieldsSent):
        return _refusal(400, "invalid", "The address has too many parameters.")
    if isinstance(error, SaysoError) and error.status != 500:
        fields = {error.field: [str(error)]} if hasattr(error, "field") else None
        return _refusal(error.status, error.code, str(error), fields, _headers(error))
    if isinstance(error, exceptions.ValidationError):
        fields = {}
        for path, fault in _flatten(error.detail):
            fields.setdefault(path, []).append(fault)
        path, (fault, *_) = next(iter(fields.items()))
        return _refusal(400, "invalid", f"{path}: {fault}" if path else fault, fields)
    if isinstance(error, exceptions.APIException):
        return _refusal(error.status_code, error.default_code, str(error.detail))
    logger.error("An API call failed", exc_info=error)
    return _refusal(500, "internal_error", "Something went wrong here. It has been logged.")


def _refusal(
    status: int,
    code: str,
    message: str,
    fields: dict[str, list[str]] | None = None,
    headers: dict[str, str] | None = None,
) -> Response:
    body = {"error": code, "message": message, **({"fields": fields} if fields else {})}
    return Response(body, status=status, headers=headers)


def _headers(error: SaysoError) -> dict[str, str]:
    if isinstance(error, RateLimitedError):
        return {"Retry-After": str(error.wait_s)}
    return {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "2"}}.get(error.status, {})


def _flatten(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            is_whole = name == api_settings.NON_FIELD_ERRORS_KEY
            yield from _flatten(inner, path if is_whole else (*path, str(name)))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _flatten(inner, path)
    else:
        yield ".".join(path), str(detail)
