"""What anyone may fetch in order to check this authority's certificates."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.http import require_safe

from bca.authority.issuance import roots_pem
from bca.authority.lists import current_crl
from bca.authority.models import Certificate
from bca.pki.profiles import Role


@require_safe
def root(_request: HttpRequest) -> HttpResponse:
    return HttpResponse(roots_pem(), content_type="application/x-pem-file")


@require_safe
def crl(_request: HttpRequest, issuer: str) -> HttpResponse:
    authority = get_object_or_404(Certificate, serial=issuer, role__in=(Role.ROOT, Role.ISSUING))
    return HttpResponse(current_crl(authority, timezone.now()), content_type="application/pkix-crl")
