"""The steps, in order."""

from io import BytesIO

from pikepdf import Pdf, StreamDecodeLevel

from voicesig.documents.geometry import PageSize
from voicesig.documents.pdf.active import remove_active_content
from voicesig.documents.pdf.flattening import flatten
from voicesig.documents.pdf.layers import lock_layers
from voicesig.documents.pdf.metadata import settle_metadata
from voicesig.documents.pdf.opening import opened
from voicesig.documents.pdf.pages import settle_pages
from voicesig.documents.pdf.refusals import require_content_on_pages, require_unsigned


def normalise(data: bytes) -> tuple[bytes, tuple[PageSize, ...], list[str]]:
    """Return the PDF rewritten as one revision, its pages, and notices of what changed."""
    with opened(data) as (pdf, notices):
        require_unsigned(pdf)
        require_content_on_pages(pdf)
        sizes = settle_pages(pdf)
        settle_metadata(pdf)
        notices += [*flatten(pdf), *remove_active_content(pdf), *lock_layers(pdf)]
        if pdf.is_encrypted:
            notices.append("The PDF allows signing. Its other restrictions were removed.")
        return _saved(pdf), sizes, notices


def _saved(pdf: Pdf) -> bytes:
    saved = BytesIO()
    pdf.save(
        saved,
        min_version="1.7",
        fix_metadata_version=False,
        stream_decode_level=StreamDecodeLevel.none,
        deterministic_id=not pdf.is_encrypted,
    )
    return saved.getvalue()
