"""Opens a PDF, unless it is locked, cut short or a bomb."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import pikepdf
from pikepdf import Name, Pdf, Stream
from pikepdf.settings import qpdf_limit_errors, set_qpdf_limits

from voicesig.documents.errors import (
    DamagedDocumentError,
    DocumentTooComplexError,
    DocumentTooLargeError,
    ProtectedDocumentError,
)
from voicesig.documents.limits import (
    MAX_IMAGE_PIXELS,
    MAX_PAGES,
    MAX_PART_BYTES,
    MAX_UNPACKED_BYTES,
)
from voicesig.documents.pdf.objects import items, number

_AGAIN = "Export or download it again."
_OBJECT = re.compile(rb"\d\s+obj\b")
_WRONG_LENGTH = re.compile(r"\(object (\d+) (\d+), offset \d+\): recovered stream length")


@contextmanager
def opened(data: bytes) -> Iterator[tuple[Pdf, list[str]]]:
    """Yield the PDF, and notices of damage that does not stop signing."""
    _require_whole(data)
    cap = MAX_PART_BYTES
    before = set_qpdf_limits(flate_max_memory=cap, run_length_max_memory=cap, png_max_memory=cap)
    try:
        with pikepdf.open(BytesIO(data)) as pdf:
            count, warnings = len(pdf.pages), pdf.get_warnings()
            _require_pages(count, warnings)
            _require_leave_to_sign(pdf)
            _require_bounded_streams(pdf)
            _require_readable_pages(pdf)
            garbled = list(_garbled_streams(pdf, [*warnings, *pdf.get_warnings()]))
            if any(stream.get("/Subtype") != Name.Image for stream in garbled):
                raise DamagedDocumentError(f"The PDF is damaged: parts of it are garbled. {_AGAIN}")
            yield pdf, ["A picture in the PDF is damaged. Check the pages."] if garbled else []
    except pikepdf.PasswordError as error:
        raise ProtectedDocumentError(
            "The PDF is protected by a password. Save a copy without one, and upload that."
        ) from error
    except pikepdf.PdfError as error:
        if "encryption" in str(error):
            raise ProtectedDocumentError(
                "The PDF is encrypted for certain readers. Upload a copy that is not encrypted."
            ) from error
        raise DamagedDocumentError(f"The PDF is damaged, and cannot be read. {_AGAIN}") from error
    finally:
        set_qpdf_limits(**before)  # type: ignore[arg-type]


def _require_whole(data: bytes) -> None:
    # qpdf would salvage what it could, and the contract would silently lose its end.
    end = max(data.rfind(b"startxref"), data.rfind(b"%%EOF"))
    if end < 0 or _OBJECT.search(data, end):
        raise DamagedDocumentError(f"The PDF is cut short: its end is missing. {_AGAIN}")


def _require_pages(count: int, warnings: list[str]) -> None:
    if count > MAX_PAGES:
        raise DocumentTooLargeError(
            f"The document has {count:,} pages, and the limit is {MAX_PAGES:,}. Split it."
        )
    if any("Pages tree includes non-dictionary" in line for line in warnings):
        raise DamagedDocumentError(f"The PDF is damaged: some of its pages are missing. {_AGAIN}")
    if count == 0:
        raise DamagedDocumentError(f"The PDF has no pages. {_AGAIN}")


def _require_leave_to_sign(pdf: Pdf) -> None:
    if pdf.is_encrypted and not (pdf.allow.modify_form or pdf.allow.modify_annotation):
        raise ProtectedDocumentError(
            "The PDF's author has locked it against signing, with an owner password. "
            "Ask for a copy without that restriction."
        )


def _require_bounded_streams(pdf: Pdf) -> None:
    limits_hit, unpacked = qpdf_limit_errors(), 0
    for stream in pdf.objects:
        if not isinstance(stream, Stream):
            continue
        if stream.get("/Subtype") == Name.Image:  # Decoded by the row, as far as its size says.
            if number(stream.get("/Width")) * number(stream.get("/Height")) > MAX_IMAGE_PIXELS:
                raise DocumentTooComplexError(
                    f"The PDF holds a picture of over {MAX_IMAGE_PIXELS // 10**6} megapixels. "
                    "Scan or export it at a lower resolution."
                )
            continue
        try:
            size = len(memoryview(stream.get_stream_buffer()))
        except (pikepdf.PdfError, pikepdf.DataDecodingError, RuntimeError) as error:
            size = MAX_PART_BYTES + 1 if "memory limit" in str(error) else 0
        unpacked += size
        if (
            size > MAX_PART_BYTES
            or unpacked > MAX_UNPACKED_BYTES
            or qpdf_limit_errors() > limits_hit
        ):
            raise DocumentTooComplexError(
                "The PDF unpacks to far more than a document needs. Print it to a new PDF."
            )


def _require_readable_pages(pdf: Pdf) -> None:
    """Viewers differ over how much of a damaged page they show."""
    read = set()
    for page_number, page in enumerate(pdf.pages, 1):
        contents = page.obj.get("/Contents")
        for part in [contents] if isinstance(contents, Stream) else items(contents):
            if not isinstance(part, Stream) or part.objgen in read:
                continue
            read.add(part.objgen)
            try:
                part.get_stream_buffer()
            except (pikepdf.PdfError, pikepdf.DataDecodingError) as error:
                raise DamagedDocumentError(
                    f"Page {page_number} of the PDF is damaged. {_AGAIN}"
                ) from error


def _garbled_streams(pdf: Pdf, warnings: list[str]) -> Iterator[Stream]:
    """Sloppy programs write a wrong length or a wrong checksum, and qpdf forgives each.

    Both together mean that bytes were changed, and a page would show garbled or in part.
    """
    for found in filter(None, map(_WRONG_LENGTH.search, warnings)):
        stream = pdf.get_object(int(found[1]), int(found[2]))
        if not isinstance(stream, Stream):
            continue
        filters = stream.get("/Filter")
        if (items(filters) or [filters])[0] == Name.FlateDecode and not _inflates(stream):
            yield stream


def _inflates(stream: Stream) -> bool:
    inflater = zlib.decompressobj()
    try:
        size = len(inflater.decompress(stream.read_raw_bytes(), MAX_PART_BYTES))
    except zlib.error:
        return False
    return inflater.eof or size == MAX_PART_BYTES
