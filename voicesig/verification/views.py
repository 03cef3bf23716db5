"""The public page. It needs no account, and keeps nothing."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from common.errors import SaysoError
from voicesig.trust import trusted_roots
from voicesig.verification import uploads, wording
from voicesig.verification.checks import verify
from voicesig.verification.report import Report, printable


# It changes nothing, and the CSRF check would spool the upload to disk in search of its token.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _render(request, {})
    try:
        with uploads.received(request) as (name, data):
            report = verify(data, roots=trusted_roots(), now=timezone.now())
    except SaysoError as refusal:
        return _render(request, {"refusal": str(refusal)}, status=refusal.status)
    return _render(request, _result(name, report))


def _result(name: str, report: Report) -> dict[str, Any]:
    return {
        "name": printable(name),
        "report": report,
        "summary": wording.summary(report),
        "reasons": wording.reasons(report),
        "warnings": wording.warnings(report),
        "logged": wording.logged(report),
        "signatures": [wording.describe(signature) for signature in report.signatures],
    }


def _render(request: HttpRequest, context: dict[str, Any], *, status: int = 200) -> HttpResponse:
    limits = {"max_bytes": uploads.MAX_UPLOAD_BYTES, "max_mib": uploads.MAX_UPLOAD_BYTES // 2**20}
    return render(request, "voicesig/verify.html", context | limits, status=status)
