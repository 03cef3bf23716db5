"""The three searches, as pages and as files."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone

from bca.console import forms
from bca.console.certificates import ShownCertificate, search_certificates
from bca.console.manifests import ShownManifest, search_manifests
from bca.console.names import Names
from bca.console.pages import streams
from bca.console.pages.access import BadSearchError, for_auditors, log_read, require_valid
from bca.console.paging import Search
from bca.console.records import ShownRecord, search_records
from bca.log.models import Record
from bca.staff import Staff


@dataclass(frozen=True)
class _Asked:
    form: forms.PeriodForm
    search: Callable[[], Search[Any]]  # Once the form is valid.
    show: Callable[[Any], ShownRecord | ShownCertificate | ShownManifest]
    columns: tuple[str, ...]


def _asked(request: HttpRequest, what: str) -> _Asked:
    names, now = Names(), timezone.now()
    form: forms.PeriodForm
    if what == "records":
        form = forms.RecordForm(request.GET, names)
        return _Asked(
            form,
            lambda: search_records(form.period, form.chosen),
            lambda row: ShownRecord(row, names),
            ShownRecord.COLUMNS,
        )
    if what == "certificates":
        form = forms.CertificateForm(request.GET, names)
        return _Asked(
            form,
            lambda: search_certificates(form.period, form.chosen, now=now),
            lambda row: ShownCertificate(row, now),
            ShownCertificate.COLUMNS,
        )
    form = forms.ManifestForm(request.GET, names)
    return _Asked(
        form,
        lambda: search_manifests(form.period, form.chosen, now=now),
        lambda row: ShownManifest(row, now),
        ShownManifest.COLUMNS,
    )


@for_auditors
def results(request: HttpRequest, staff: Staff, what: str) -> HttpResponse:
    asked, template = _asked(request, what), f"bca/console/{what}.html"
    context = {"form": asked.form, "tab": what, "export_name": f"audit:{what}_export"}
    if not asked.form.is_valid():
        return render(request, template, context, status=400)
    search, after = asked.search(), None
    if (key := request.GET.get("after")) and not (after := search.place_of(key)):
        raise BadSearchError("That link to a later page is damaged. Search again.")
    page = search.page(after)
    log_read(staff, f"{what}_searched", **_for_the_log(asked, page.rows))
    shown = [asked.show(row) for row in page.rows]
    return render(request, template, context | {"page": page, "rows": shown, "after": after})


@for_auditors
def export(request: HttpRequest, staff: Staff, what: str, ending: str) -> StreamingHttpResponse:
    asked = _asked(request, what)
    require_valid(asked.form)
    search = asked.search()
    log_read(staff, f"{what}_exported", **_for_the_log(asked, search.page(size=1).rows))
    batches = ([asked.show(row).exported() for row in rows] for rows in search.batches())
    return streams.table(what, ending, asked.columns, batches)


def _for_the_log(asked: _Asked, rows: list[Any]) -> dict[str, str]:
    """The first row found shows whom a search was about, for only as long as that row does."""
    first = [str(row.index if isinstance(row, Record) else row.pk) for row in rows[:1]]
    return {"query": asked.form.for_the_log, "found": "".join(first)}
