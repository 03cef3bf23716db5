from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator


@cache
def _schema() -> dict[str, Any]:
    generated = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return {**generated, "servers": [{"url": settings.PUBLIC_URL}]}


@require_safe
def schema(request: HttpRequest) -> JsonResponse:
    """Anyone may ask for it, so it is generated once and not for each of them."""
    return JsonResponse(_schema(), json_dumps_params={"indent": 1})
