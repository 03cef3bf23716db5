"""The protocol over HTTP. The signed message is the only credential: cookies are ignored."""

from io import BytesIO

from django.core.exceptions import SuspiciousOperation
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParser, MultiPartParserError
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from bca.protocol.messages import MAX_UPLOAD_BYTES, Category
from verifier import backchannel
from verifier.recordings import submit
from verifier.tickets import admit
from voicecore.errors import AudioTooLongError, BadAudioError


class _InMemoryAtAnySize(MemoryFileUploadHandler):
    """Django would put a large upload in a temporary file, and audio must never touch a disk."""

    activated = True

    def handle_raw_input(self, *args: object, **kwargs: object) -> None:
        pass


def _bearer(request: HttpRequest) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _recordings(request: HttpRequest) -> list[bytes]:
    body = request.read(MAX_UPLOAD_BYTES + 1)
    if len(body) > MAX_UPLOAD_BYTES:
        raise AudioTooLongError(f"An upload may be {MAX_UPLOAD_BYTES // 2**20} MiB at most.")
    try:
        _, files = MultiPartParser(request.META, BytesIO(body), [_InMemoryAtAnySize()]).parse()
    except (MultiPartParserError, SuspiciousOperation, LookupError):
        raise BadAudioError("Send multipart/form-data, with each recording as `audio`.") from None
    return [upload.read() for upload in files.getlist("audio")]


@csrf_exempt
@require_POST
def recordings(request: HttpRequest) -> JsonResponse:
    admitted = admit(_bearer(request), [Category.ENROL, Category.VERIFY], now=timezone.now())
    submit(admitted, _recordings(request), now=timezone.now())
    return JsonResponse({"status": "done"})


@csrf_exempt
@require_POST
def verdicts(request: HttpRequest) -> HttpResponse:
    verdict = backchannel.collect(_bearer(request), now=timezone.now())
    return HttpResponse(verdict, content_type="application/jwt")


@csrf_exempt
@require_POST
def erasures(request: HttpRequest) -> HttpResponse:
    receipt = backchannel.erase(_bearer(request), now=timezone.now())
    return HttpResponse(receipt, content_type="application/jwt")
