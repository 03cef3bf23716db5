"""Uploads stay in memory. Django would spool a large one, unencrypted, to a temporary file."""

from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import HttpRequest

from common.errors import SaysoError

_FORM_BYTES = 64 * 1024  # What a form adds around its file.


class FileTooLargeError(SaysoError):
    code = "file_too_large"
    status = 413


class InMemory(MemoryFileUploadHandler):
    """Takes a file of any size, so whoever uses it bounds the body first."""

    activated = True

    def handle_raw_input(self, *args: object, **kwargs: object) -> None:
        pass


def allow_upload(request: HttpRequest, *, max_bytes: int, advice: str = "") -> None:
    """Call this before anything reads the form. Django reads no more than the stated length."""
    if _stated_length(request) > max_bytes + _FORM_BYTES:
        raise FileTooLargeError(
            f"The file is larger than {max_bytes // 2**20} MiB. {advice}".strip()
        )
    request.upload_handlers = [InMemory(request)]


def _stated_length(request: HttpRequest) -> int:
    """As Django reads it."""
    try:
        return int(request.META.get("CONTENT_LENGTH", ""))
    except ValueError:
        return 0
