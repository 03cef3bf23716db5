from uuid import UUID

from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from voicesig.api.models import Scope
from voicesig.api.v1.views import RequestView
from voicesig.pages.downloads import attachment
from voicesig.requests import files
from voicesig.signing import results

_PDF, _ZIP = "application/pdf", "application/zip"


class _Download(RequestView):
    scope_to_read = Scope.DOWNLOAD


class Original(_Download):
    @extend_schema("getOriginal", responses={(200, _PDF): OpenApiTypes.BINARY})
    def get(self, request: Request, **_: UUID) -> HttpResponse:
        """Download the PDF that the signers are shown, with no signature in it."""
        own = self.own_request()
        return attachment(own, files.get(own, files.DOCUMENT), "original.pdf", _PDF)


class SignedPdf(_Download):
    @extend_schema("getSignedPdf", responses={(200, _PDF): OpenApiTypes.BINARY})
    def get(self, request: Request, **_: UUID) -> HttpResponse:
        """Download the final PDF of a completed request."""
        own = self.own_request()
        return attachment(own, results.signed_pdf(own), "signed.pdf", _PDF)


class AuditCertificate(_Download):
    @extend_schema("getAuditCertificate", responses={(200, _PDF): OpenApiTypes.BINARY})
    def get(self, request: Request, **_: UUID) -> HttpResponse:
        """Download the audit certificate of a completed request."""
        own = self.own_request()
        return attachment(own, results.audit_certificate(own), "audit-certificate.pdf", _PDF)


class Bundle(_Download):
    @extend_schema("getBundle", responses={(200, _ZIP): OpenApiTypes.BINARY})
    def get(self, request: Request, **_: UUID) -> HttpResponse:
        """Download all that is needed to verify a completed request offline."""
        own = self.own_request()
        return attachment(own, results.bundle(own, now=timezone.now()), "bundle.zip", _ZIP)
