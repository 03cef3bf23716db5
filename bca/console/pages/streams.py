"""Answers that take long, and so are sent as they are made."""

import threading
from collections.abc import Generator, Iterator, Sequence

from django.http import StreamingHttpResponse

from bca.console import exports
from common.downloads import saved_as
from common.errors import SaysoError

AT_ONCE = 3  # Each holds one of the threads that sign people in.

_places = threading.BoundedSemaphore(AT_ONCE)


class BusyError(SaysoError):
    code = "audit_busy"
    status = 503


class _HoldingAPlace:
    """Not a generator, whose `finally` never runs if the client leaves before the first chunk."""

    _chunks: Iterator[bytes] | None = None

    def __init__(self, chunks: Iterator[bytes]) -> None:
        if not _places.acquire(blocking=False):
            raise BusyError(
                f"{AT_ONCE} checks or downloads are running already. Try again when one has ended."
            )
        self._chunks = chunks

    def __iter__(self) -> Iterator[bytes]:
        try:
            yield from filter(None, self._chunks or ())
        finally:
            self.close()

    def close(self) -> None:
        chunks, self._chunks = self._chunks, None
        if chunks is not None:
            _places.release()
        if isinstance(chunks, Generator):
            chunks.close()  # While its read is open, this thread's connection cannot write.

    __del__ = close


def stream(chunks: Iterator[bytes], kind: str, *, filename: str = "") -> StreamingHttpResponse:
    headers = {"X-Accel-Buffering": "no", **(saved_as(filename) if filename else {})}
    return StreamingHttpResponse(_HoldingAPlace(chunks), content_type=kind, headers=headers)


def table(
    name: str, ending: str, columns: Sequence[str], batches: exports.Batches
) -> StreamingHttpResponse:
    filename = f"{name}.{ending}"
    if ending == "csv":
        chunks = exports.as_csv(columns, batches)
        return stream(chunks, "text/csv; charset=utf-8", filename=filename)
    return stream(exports.as_json(batches), "application/json", filename=filename)
