"""Gives each page one plain size and rotation, on which all viewers agree."""

from pikepdf import Array, Pdf

from voicesig.documents.errors import DocumentTooLargeError, UnsupportedDocumentError
from voicesig.documents.geometry import PageSize
from voicesig.documents.limits import MAX_SIDE_PT, MIN_SIDE_PT
from voicesig.documents.pdf.objects import dictionary
from voicesig.typesetting.placement import Frame

_MM_PER_PT = 25.4 / 72


def settle_pages(pdf: Pdf) -> tuple[PageSize, ...]:
    sizes = []
    for page_number, page in enumerate((each.obj for each in pdf.pages), 1):
        frame = Frame.of(page)
        _require_size(page_number, frame.size.width, frame.size.height)
        # Some viewers and printers ignore the crop box, and would show what the signer never saw.
        page.MediaBox, page.CropBox = Array(frame.shown), Array(frame.shown)
        page.Rotate = frame.rotation
        page.Resources = dictionary(page.get("/Resources"))
        sizes.append(frame.size)
    return tuple(sizes)


def _require_size(page_number: int, width: float, height: float) -> None:
    size = f"Page {page_number} is {width * _MM_PER_PT:,.0f} by {height * _MM_PER_PT:,.0f} mm"
    advice = "Print it to a new PDF on ordinary paper."
    if max(width, height) > MAX_SIDE_PT:
        raise DocumentTooLargeError(
            f"{size}, and the longest side allowed is {MAX_SIDE_PT * _MM_PER_PT:,.0f} mm. {advice}"
        )
    if min(width, height) < MIN_SIDE_PT:
        raise UnsupportedDocumentError(f"{size}, which is too small to read. {advice}")
