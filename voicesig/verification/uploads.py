"""Taking one file from a stranger: in memory only, and a few at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from allauth.core import ratelimit
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, UnreadablePostError
from django.http.multipartparser import MultiPartParserError

from common.errors import SaysoError
from common.uploads import allow_upload

MAX_UPLOAD_BYTES = 64 * 2**20
PLACES = 4  # Uploads in memory at once. The server has twice as many threads for pages.

_LONGEST_WAIT_S = 20

_places = threading.BoundedSemaphore(PLACES)
_turn = threading.Lock()


class NoFileError(SaysoError):
    code = "no_file"


class TooManyChecksError(SaysoError):
    code = "too_many_checks"
    status = 429


class ChecksBusyError(SaysoError):
    code = "checks_busy"
    status = 503


@contextmanager
def received(request: HttpRequest) -> Iterator[tuple[str, bytes]]:
    """Yield the file's name and content, when it is its turn to be checked."""
    if not ratelimit.consume(request, action="verify_document"):
        raise TooManyChecksError("You have checked many files. Wait a minute, and try again.")
    busy = ChecksBusyError("Other files are being checked. Try again in a moment.")
    if not _places.acquire(blocking=False):
        raise busy
    try:
        upload = _read(request)
        # One at a time, so that strangers never hold all the workers that signers need.
        if not _turn.acquire(timeout=_LONGEST_WAIT_S):
            raise busy
        try:
            yield upload
        finally:
            _turn.release()
    finally:
        _places.release()


def _read(request: HttpRequest) -> tuple[str, bytes]:
    advice = "Check it with the “sayso verify” command."
    allow_upload(request, max_bytes=MAX_UPLOAD_BYTES, advice=advice)
    try:
        (upload,) = request.FILES.getlist("file")
    except (
        MultiPartParserError,
        SuspiciousOperation,
        UnreadablePostError,
        ValueError,
        LookupError,
    ):
        raise NoFileError("Choose one signed PDF or bundle to check.") from None
    with upload:
        return upload.name or "", upload.read()
