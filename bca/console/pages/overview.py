"""The first page, and the files for checking the log elsewhere."""

from base64 import b64encode
from datetime import datetime, timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone

from bca.audit import notes
from bca.authority.issuance import root_certificates, roots_pem
from bca.console import charts, tallies
from bca.console.forms import ChartForm
from bca.console.names import Names
from bca.console.pages import streams
from bca.console.pages.access import for_auditors, log_read
from bca.log import checkpoints
from bca.log.export import export_chunks
from bca.services.directory import listed_services
from bca.staff import Staff
from common.downloads import download
from common.errors import SaysoError

_SHORTCUTS = {"7 days": 7, "30 days": 30, "90 days": 90, "12 months": 365}
_USUAL_DAYS = 30


@for_auditors
def home(request: HttpRequest, staff: Staff) -> HttpResponse:
    now = timezone.now()
    form = ChartForm(request.GET, Names(), today=now.date(), usual_days=_USUAL_DAYS)
    context = {
        "tab": "overview",
        "form": form,
        "shortcuts": {
            label: str(now.date() - timedelta(days=days - 1)) for label, days in _SHORTCUTS.items()
        },
        **_standing(now),
    }
    is_valid = form.is_valid()
    log_read(staff, "overview_viewed", query=form.for_the_log)
    if is_valid:
        context["uncounted"] = tallies.catch_up(batches=1)
        context["figures"] = charts.figures(**form.chosen)
    return render(request, "bca/console/overview.html", context, status=200 if is_valid else 400)


@for_auditors
def offline(request: HttpRequest, staff: Staff) -> HttpResponse:
    return render(request, "bca/console/offline.html", {"tab": "offline"})


@for_auditors
def whole_log(request: HttpRequest, staff: Staff) -> StreamingHttpResponse:
    log_read(staff, "log_downloaded")
    checkpoints.current(timezone.now())  # A broken log is an error, and not an empty file.
    chunks = export_chunks(now=timezone.now())
    return streams.stream(chunks, "application/jsonl", filename="log.jsonl")


@for_auditors
def checkpoint(request: HttpRequest, staff: Staff) -> HttpResponse:
    # Signed before the read is logged, so that it is not ahead of a log downloaded just before.
    note = checkpoints.current(timezone.now()).note
    log_read(staff, "checkpoint_downloaded")
    return download(note, "checkpoint", "application/octet-stream")


@for_auditors
def roots(request: HttpRequest, staff: Staff) -> HttpResponse:
    log_read(staff, "roots_downloaded")
    return download(roots_pem(), "root.pem", "application/x-pem-file")


def _standing(now: datetime) -> dict[str, Any]:
    """A fault in either part is what an auditor came to see, so the page must still open."""
    found: dict[str, Any] = {}
    try:
        signed = checkpoints.current(now)
        key = notes.read_key(checkpoints.chain_pem(signed.signer))
        opened = notes.open_checkpoint(signed.note, [key], roots=root_certificates())
        found |= {"signed": signed, "root_hash": b64encode(opened.root).decode()}
    except SaysoError as error:
        found["log_fault"] = str(error)
    try:
        found["listings"] = listed_services(now)
    except SaysoError as error:
        found["services_fault"] = str(error)
    return found
