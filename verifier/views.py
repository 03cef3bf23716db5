"""The protocol over HTTP. The signed message is the only credential: cookies are ignored."""

from collections.abc import Callable
from functools import wraps
from io import BytesIO

from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParser, MultiPartParserError
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from bca.protocol.manifest import MAX_MANIFEST_BYTES
from bca.protocol.messages import MAX_UPLOAD_BYTES
from common.errors import SaysoError
from common.uploads import InMemory
from verifier import direct
from verifier.recordings import WITH_AUDIO, Upload, submit
from verifier.tickets import admit
from voicecore.errors import AudioTooLongError, BadAudioError

View = Callable[[HttpRequest], HttpResponse]

# Any page may post, since its ticket is what counts. Browsers send no cookie under a wildcard.
_CORS = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "Retry-After"}
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "POST",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Max-Age": "7200",
}


def _endpoint(view: View) -> View:
    """Take only POST, and refuse in the protocol's form whatever the caller says it accepts."""

    @wraps(view)
    def answer(request: HttpRequest) -> HttpResponse:
        try:
            return view(request)
        except SaysoError as error:
            if error.status == 500:
                raise
            refusal = {"error": error.code, "message": str(error)}
            headers = {"Retry-After": "2"} if error.status == 503 else {}
            return JsonResponse(refusal, status=error.status, headers=headers)

    return csrf_exempt(require_POST(answer))


def _across_origins(view: View) -> View:
    @wraps(view)
    def answer(request: HttpRequest) -> HttpResponse:
        is_preflight = request.method == "OPTIONS"
        response = HttpResponse(status=204, headers=_PREFLIGHT) if is_preflight else view(request)
        for name, value in _CORS.items():
            response[name] = value
        return response

    return answer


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


def _signed(token: str) -> HttpResponse:
    return HttpResponse(token, content_type="application/jwt")


def _json(text: str) -> HttpResponse:
    return HttpResponse(text, content_type="application/json")


@_across_origins
@_endpoint
def recordings(request: HttpRequest) -> HttpResponse:
    admitted = admit(_bearer(request), WITH_AUDIO, now=timezone.now())
    submit(admitted, _upload(request), now=timezone.now())
    return _json(direct.DONE)


@_endpoint
def verdicts(request: HttpRequest) -> HttpResponse:
    return _signed(direct.collect(_bearer(request), now=timezone.now()))


@_endpoint
def evidence(request: HttpRequest) -> HttpResponse:
    return _json(direct.evidence(_bearer(request), now=timezone.now()))


@_endpoint
def releases(request: HttpRequest) -> HttpResponse:
    direct.release(_bearer(request), now=timezone.now())
    return _json(direct.DONE)


@_endpoint
def erasures(request: HttpRequest) -> HttpResponse:
    return _signed(direct.erase(_bearer(request), now=timezone.now()))


@_endpoint
def manifests(request: HttpRequest) -> HttpResponse:
    token = request.read(MAX_MANIFEST_BYTES).decode("utf-8-sig", errors="replace").strip()
    direct.install_manifest(token, now=timezone.now())
    return _json(direct.DONE)


@_endpoint
def challenges(request: HttpRequest) -> HttpResponse:
    return _signed(direct.challenge(_bearer(request), now=timezone.now()))


@_endpoint
def scores(request: HttpRequest) -> HttpResponse:
    return _signed(direct.score(_bearer(request), now=timezone.now()))
