from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError as BadValueError
from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from voicesig.api.rest.parsing import Query

PAGE_SIZE, MAX_PAGE_SIZE = 25, 100


class PageQuery(Query):
    cursor = serializers.CharField(required=False, help_text="Follow `next` rather than set this.")
    limit = serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE, default=PAGE_SIZE)


class Page(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)


def page_of(
    rows: QuerySet[Any],
    request: Request,
    *,
    limit: int,
    order: tuple[str, ...],
    shape: type[serializers.Serializer[Any]],
) -> Response:
    """Answer with one page. Rows that are added meanwhile shift nothing."""
    pager = CursorPagination()
    pager.page_size, pager.ordering = limit, order
    try:
        page = pager.paginate_queryset(rows, request)
    except (NotFound, BadValueError, ValueError, OverflowError):
        raise ValidationError({"cursor": "This cursor did not come from this list."}) from None
    pager.base_url = settings.PUBLIC_URL + request.get_full_path()
    return pager.get_paginated_response(shape(page, many=True).data)
