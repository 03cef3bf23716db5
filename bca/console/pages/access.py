"""Who may read, and the record of each read."""

from contextlib import suppress
from functools import wraps
from typing import Any

from django import forms
from django.db import transaction
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.views.decorators.http import require_GET

from bca.console.names import READ
from bca.log.sequencing import BrokenLogError, sequence
from bca.staff import Role, Staff, View, for_staff
from common.errors import SaysoError


class BadSearchError(SaysoError):
    code = "bad_search"


def for_auditors(view: View) -> View:
    @for_staff(Role.AUDITOR, changes=False)
    @require_GET
    @wraps(view)
    def reading(request: HttpRequest, staff: Staff, **kwargs: Any) -> HttpResponseBase:
        with suppress(BrokenLogError):  # The overview and each proof then say so.
            sequence()  # Records are shown by their number.
        return view(request, staff, **kwargs)

    return reading


@transaction.atomic
def log_read(staff: Staff, what: str, **ids: str) -> None:
    """Call it before answering. The record is for good: no pseudonym, and nothing typed."""
    staff.log(f"audit.{what}", now=timezone.now(), category=READ, **ids)


def require_valid(form: forms.Form) -> None:
    if not form.is_valid():
        faults = (f"{each.label}: {each.errors[0]}" for each in form if each.errors)
        raise BadSearchError(" ".join(faults))
