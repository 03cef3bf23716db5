"""A request's pictures and files. Each is for its parties alone."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_GET

from common.downloads import download
from idp.accounts.guards import require_sign_in
from voicesig.documents.geometry import Box
from voicesig.documents.pictures import PICTURE_TYPE, crop_picture, page_picture
from voicesig.pages.inputs import parsed
from voicesig.requests import access, files
from voicesig.requests.models import SigningRequest
from voicesig.requests.states import Status
from voicesig.signing import results

_PAGE_WIDTH_PX = 1500


def _visible(request: HttpRequest, request_id: UUID) -> SigningRequest:
    return access.visible_request(require_sign_in(request).person, request_id)


@require_GET
@login_required
def page(request: HttpRequest, request_id: UUID, number: int) -> HttpResponse:
    document = _visible(request, request_id)
    if not 1 <= number <= len(document.pages):
        raise Http404
    picture = page_picture(files.current_pdf(document), number - 1, width_px=_PAGE_WIDTH_PX)
    return HttpResponse(picture, content_type=PICTURE_TYPE)


@require_GET
@login_required
def crop(request: HttpRequest, request_id: UUID) -> HttpResponse:
    document, box = _visible(request, request_id), parsed(Box, request.GET.get("box", ""))
    if box.page >= len(document.pages):
        raise Http404
    return HttpResponse(crop_picture(files.current_pdf(document), box), content_type=PICTURE_TYPE)


@require_GET
@login_required
def pdf(request: HttpRequest, request_id: UUID) -> HttpResponse:
    document = _visible(request, request_id)
    ending = "signed.pdf" if document.status == Status.COMPLETED else "not-completed.pdf"
    return attachment(document, files.current_pdf(document), ending, "application/pdf")


@require_GET
@login_required
def audit(request: HttpRequest, request_id: UUID) -> HttpResponse:
    document = _visible(request, request_id)
    return attachment(document, results.audit_certificate(document), "audit.pdf", "application/pdf")


@require_GET
@login_required
def bundle(request: HttpRequest, request_id: UUID) -> HttpResponse:
    document = _visible(request, request_id)
    content = results.bundle(document, now=timezone.now())
    return attachment(document, content, "bundle.zip", "application/zip")


def attachment(document: SigningRequest, content: bytes, ending: str, kind: str) -> HttpResponse:
    return download(content, files.download_name(document, ending), kind)
