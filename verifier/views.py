"""The protocol over HTTP. The signed message is the only credential: cookies are ignored."""

from io import BytesIO

from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParser, MultiPartParserError
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from bca.protocol.messages import MAX_UPLOAD_BYTES, Category
from common.uploads import InMemory
from verifier import backchannel
from verifier.recordings import Upload, submit
from verifier.tickets import admit
from voicecore.errors import AudioTooLongError, BadAudioError


def _bearer(request: HttpRequest) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _upload(request: HttpRequest) -> Upload:
    body = request.read(MAX_UPLOAD_BYTES + 1)
    if len(body) > MAX_UPLOAD_BYTES:
        raise AudioTooLongError(f"An upload may be {MAX_UPLOAD_BYTES // 2**20} MiB at most.")
    try:
        texts, files = MultiPartParser(request.META, BytesIO(body), [InMemory()]).parse()
    except (MultiPartParserError, SuspiciousOperation, LookupError):
        raise BadAudioError("Send multipart/form-data, with each recording as `audio`.") from None
    return Upload([file.read() for file in files.getlist("audio")], dict(texts.lists()))


@csrf_exempt
@require_POST
def recordings(request: HttpRequest) -> JsonResponse:
    with_audio = [Category.ENROL, Category.VERIFY, Category.SEAL]
    admitted = admit(_bearer(request), with_audio, now=timezone.now())
    submit(admitted, _upload(request), now=timezone.now())
    return JsonResponse({"status": "done"})


@csrf_exempt
@require_POST
def verdicts(request: HttpRequest) -> HttpResponse:
    verdict = backchannel.collect(_bearer(request), now=timezone.now())
    return HttpResponse(verdict, content_type="application/jwt")


@csrf_exempt
@require_POST
def evidence(request: HttpRequest) -> HttpResponse:
    jwes = backchannel.evidence(_bearer(request), now=timezone.now())
    return HttpResponse(jwes, content_type="application/json")


@csrf_exempt
@require_POST
def releases(request: HttpRequest) -> JsonResponse:
    backchannel.release(_bearer(request), now=timezone.now())
    return JsonResponse({"status": "done"})


@csrf_exempt
@require_POST
def erasures(request: HttpRequest) -> HttpResponse:
    receipt = backchannel.erase(_bearer(request), now=timezone.now())
    return HttpResponse(receipt, content_type="application/jwt")
