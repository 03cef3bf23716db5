"""Staff roles and the log of what staff do. Who holds a role is the host application's matter."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from typing import Any, Protocol

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.db import models
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.module_loading import import_string

from bca.log import records
from bca.log.format import RecordType

View = Callable[..., HttpResponseBase]


class Role(models.TextChoices):
    ADMINISTRATOR = "administrator"
    OFFICER = "officer"
    AUDITOR = "auditor"


@dataclass(frozen=True, slots=True)
class Staff:
    """Who is acting, as the log knows them."""

    id: str

    def log(self, action: str, *, now: datetime, **details: str) -> None:
        body = {"by": self.id, "action": action, **details}
        records.append(RecordType.STAFF_ACTION, body, now=now)


OPERATOR = Staff("operator")  # At the command line.


class Guard(Protocol):
    def __call__(self, request: HttpRequest, roles: tuple[Role, ...], *, fresh: bool) -> Staff:
        """Refuse anyone without one of the roles or, with `fresh`, without a recent sign-in."""


def for_staff(*roles: Role, changes: bool = True) -> Callable[[View], View]:
    """Guard a view, and hand it the member of staff after the request."""

    def decorate(view: View) -> View:
        @login_required
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            guard: Guard = import_string(settings.STAFF_GUARD)
            return view(request, guard(request, roles, fresh=changes), **kwargs)

        return guarded

    return decorate
