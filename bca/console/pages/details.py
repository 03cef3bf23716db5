"""One record, certificate or manifest."""

import json
from datetime import datetime
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from bca.audit.receipts import check_receipt
from bca.authority.issuance import root_certificates
from bca.authority.models import Certificate
from bca.console.certificates import ShownCertificate
from bca.console.checking import ShownUse, use_told_by
from bca.console.fields import explained
from bca.console.manifests import ShownManifest
from bca.console.names import Names
from bca.console.pages.access import for_auditors, log_read
from bca.console.paging import PAGE_SIZE
from bca.console.records import ShownRecord, about, erasure_of, related_to
from bca.log.models import Record
from bca.log.proofs import receipt
from bca.services.models import IssuedManifest
from bca.staff import Staff
from common.downloads import download
from common.errors import SaysoError


@for_auditors
def record(request: HttpRequest, staff: Staff, index: int) -> HttpResponse:
    found, names = get_object_or_404(Record, index=index), Names()
    log_read(staff, "record_viewed", found=str(index))
    shown = ShownRecord(found, names)
    context = {
        "tab": "records",
        "shown": shown,
        "eraser": erasure_of(found),
        "fields": explained(shown.body, names),
        "related": [ShownRecord(each, names) for each in related_to(found)],
        **_proved(found, timezone.now()),
        **_judged(found, names),
    }
    return render(request, "bca/console/record.html", context)


@for_auditors
def proof(request: HttpRequest, staff: Staff, index: int) -> HttpResponse:
    found = get_object_or_404(Record, index=index)
    log_read(staff, "proof_downloaded", found=str(index))
    content = receipt(found, now=timezone.now()).model_dump_json(indent=2) + "\n"
    return download(content, f"proof-{index}.json", "application/json")


@for_auditors
def certificate(request: HttpRequest, staff: Staff, serial: str) -> HttpResponse:
    found, names = get_object_or_404(Certificate, pk=serial), Names()
    log_read(staff, "certificate_viewed", found=found.pk)
    context = {
        "tab": "certificates",
        "shown": ShownCertificate(found, timezone.now()),
        "history": [ShownRecord(each, names) for each in about(found.pk)[:PAGE_SIZE]],
    }
    return render(request, "bca/console/certificate.html", context)


@for_auditors
def certificate_pem(request: HttpRequest, staff: Staff, serial: str) -> HttpResponse:
    found = get_object_or_404(Certificate, pk=serial)
    if not found.pem:
        raise Http404
    log_read(staff, "certificate_downloaded", found=found.pk)
    return download(found.pem, f"{found.pk}.pem", "application/x-pem-file")


@for_auditors
def manifest(request: HttpRequest, staff: Staff, manifest_id: str) -> HttpResponse:
    found, names = get_object_or_404(IssuedManifest, pk=manifest_id), Names()
    log_read(staff, "manifest_viewed", found=found.pk)
    shown, inspection = ShownManifest(found, timezone.now()), found.inspection
    context = {
        "tab": "manifests",
        "shown": shown,
        "decoded": shown.manifest and shown.manifest.model_dump_json(indent=2),
        "changes": shown.changes(),
        "inspection": inspection,
        "checks": json.loads(inspection.report or "{}").get("checks") if inspection else [],
        "history": [ShownRecord(each, names) for each in shown.history()],
    }
    return render(request, "bca/console/manifest.html", context)


def _proved(found: Record, now: datetime) -> dict[str, Any]:
    try:
        made = receipt(found, now=now)
        check_receipt(made, roots=root_certificates())
    except SaysoError as error:
        return {"proof_fault": str(error)}
    return {"receipt": made}


def _judged(found: Record, names: Names) -> dict[str, Any]:
    try:
        use = use_told_by(found)
    except SaysoError as error:
        return {"use_fault": str(error)}
    return {"judged": use and ShownUse(use, names)}
