"""Pictures of pages and of terms, drawn in a worker. Only the page asked for is read."""

from voicesig.documents.geometry import Box
from voicesig.documents.worker import run_limited

PICTURE_TYPE = "image/webp"
_CPU_SECONDS = 10


def page_picture(pdf: bytes, page: int, *, width_px: int) -> bytes:
    """The page as shown, with its signatures. It is narrower than asked if too many pixels."""
    return run_limited(_draw_page, pdf, page, width_px, seconds=_CPU_SECONDS)


def crop_picture(pdf: bytes, box: Box) -> bytes:
    """The box, highlighted, with the lines around it."""
    return run_limited(_draw_crop, pdf, box, seconds=_CPU_SECONDS)


def _draw_page(pdf: bytes, page: int, width_px: int) -> bytes:
    from voicesig.documents import drawing  # PDFium loads in workers only.

    return drawing.draw_page(pdf, page, width_px)


def _draw_crop(pdf: bytes, box: Box) -> bytes:
    from voicesig.documents import drawing

    return drawing.draw_crop(pdf, box)
