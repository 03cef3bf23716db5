"""What anyone may see: whom this authority trusts, and on what grounds."""

from cryptography.hazmat.primitives.hashes import SHA256
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from bca.authority import inventory
from bca.authority.models import Certificate
from bca.pki.profiles import Role
from bca.services.directory import listed_services
from bca.services.facts import public_facts, technical_facts
from bca.services.models import Inspection, IssuedManifest
from common.downloads import download


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    authorities = Certificate.objects.filter(role__in=(Role.ROOT, Role.ISSUING))
    entries = [inventory.describe(each, now) for each in authorities.order_by("-issued_at")]
    context = {
        "roots": [
            (entry, entry.certificate.parsed.fingerprint(SHA256()).hex(":").upper())
            for entry in entries
            if entry.certificate.role == Role.ROOT
        ],
        "issuers": entries,
        "services": [
            (
                each,
                public_facts(each.manifest.service, each.manifest.measured_rates),
                technical_facts(each.manifest.service),
            )
            for each in listed_services(now)
        ],
    }
    return render(request, "bca/services/public.html", context)


@require_safe
def root(_request: HttpRequest, serial: str) -> HttpResponse:
    certificate = get_object_or_404(Certificate, serial=serial, role=Role.ROOT)
    return download(certificate.pem, f"root-{serial[:8]}.pem", "application/x-pem-file")


@require_safe
def manifest(_request: HttpRequest, pk: str) -> HttpResponse:
    issued = get_object_or_404(IssuedManifest, pk=pk)
    return download(issued.token, f"manifest-{pk[:8]}.jws", "application/jose")


@require_safe
def report(_request: HttpRequest, sha256: str) -> HttpResponse:
    """Only a report that a manifest names is public."""
    named = Inspection.objects.filter(report_sha256=sha256).exclude(manifests=None)
    if not (inspection := named.first()):
        raise Http404
    return download(inspection.report, f"report-{sha256[:8]}.json", "application/json")
