"""Taking one file from a stranger: in memory only, and a few at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from allauth.core import ratelimit
from django.core.exceptions import SuspiciousOperation
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import HttpRequest, UnreadablePostError
from django.http.multipartparser import MultiPartParserError

from common.errors import SaysoError

MAX_UPLOAD_BYTES = 64 * 2**20
PLACES = 4  # Uploads in memory at once. The server has twice as many threads for pages.

_FORM_BYTES = 4096  # What a form adds around its file.
_LONGEST_WAIT_S = 20

_places = threading.BoundedSemaphore(PLACES)
_turn = threading.Lock()


class NoFileError(SaysoError):
    code = "no_file"


class FileTooLargeError(SaysoError):
    code = "file_too_large"
    status = 413


class TooManyChecksError(SaysoError):
    code = "too_many_checks"
    status = 429


class ChecksBusyError(SaysoError):
    code = "checks_busy"
    status = 503


class _InMemoryAtAnySize(MemoryFileUploadHandler):
    """Django would put a large upload in a temporary file."""

    activated = True

    def handle_raw_input(self, *args: object, **kwargs: object) -> None:
        pass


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
    length = request.META.get("CONTENT_LENGTH", "")  # Django reads no further than it says.
    try:
        if int(length or 0) > MAX_UPLOAD_BYTES + _FORM_BYTES:
            raise FileTooLargeError(
                f"This page takes files of up to {MAX_UPLOAD_BYTES // 2**20} MiB. "
                "Check a larger one with the “sayso verify” command."
            )
        request.upload_handlers = [_InMemoryAtAnySize(request)]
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
