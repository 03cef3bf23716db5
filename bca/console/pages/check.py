"""The check of every use, as a page that fills while it runs, and as a file of the faults."""

from collections.abc import Iterator

from django.http import HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.template.loader import render_to_string

from bca.audit.errors import TamperedError
from bca.console.checking import Check, ShownUse
from bca.console.forms import PeriodForm
from bca.console.names import Names
from bca.console.pages import streams
from bca.console.pages.access import for_auditors, log_read, require_valid
from bca.staff import Staff

MOST_SHOWN = 500
_PAGE = "bca/console/check.html"
_GAP = "<!-- findings -->"


@for_auditors
def page(request: HttpRequest, staff: Staff) -> HttpResponseBase:
    names = Names()
    form = PeriodForm(request.GET, names)
    context = {"form": form, "tab": "check"}
    if not form.is_valid() or "run" not in request.GET:
        return render(request, _PAGE, context, status=200 if form.is_valid() else 400)
    log_read(staff, "uses_checked", query=form.for_the_log)
    frame = render_to_string(_PAGE, context | {"is_running": True}, request)
    parts = _filled(frame, Check(form.period), names, query=form.for_the_log)
    return streams.stream((part.encode() for part in parts), "text/html; charset=utf-8")


@for_auditors
def export(request: HttpRequest, staff: Staff, ending: str) -> StreamingHttpResponse:
    names = Names()
    form = PeriodForm(request.GET, names)
    require_valid(form)
    log_read(staff, "faults_exported", query=form.for_the_log)
    return streams.table("faults", ending, ShownUse.COLUMNS, _rows(Check(form.period), names))


def _rows(check: Check, names: Names) -> Iterator[list[dict[str, object]]]:
    try:
        for faulty in check.steps():
            yield [ShownUse(use, names).exported() for use in faulty]
    except TamperedError as error:  # A file that merely ended would look like a clean result.
        yield [dict.fromkeys(ShownUse.COLUMNS) | {"index": error.index, "faults": "damaged"}]


def _filled(frame: str, check: Check, names: Names, *, query: str) -> Iterator[str]:
    head, tail = frame.split(_GAP)
    yield head
    ending = {"check": check, "query": query, "most_shown": MOST_SHOWN}
    try:
        for faulty in check.steps():
            room = max(0, MOST_SHOWN - (check.faulty - len(faulty)))
            shown = [ShownUse(use, names) for use in faulty[:room]]
            yield render_to_string("bca/console/check_step.html", {"check": check, "rows": shown})
    except TamperedError as error:
        ending["damage"] = str(error)
    yield render_to_string("bca/console/check_end.html", ending) + tail
