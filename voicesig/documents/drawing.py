"""Rendering with PDFium, inside a worker."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BytesIO

import pypdfium2 as pdfium
from PIL import Image, ImageChops

from voicesig.documents.errors import DamagedDocumentError, NoSuchPageError
from voicesig.documents.geometry import Box

MAX_PIXELS = 8_000_000
MAX_SIDE_PX = 8000
MIN_WIDTH_PX = 16

_CROP_WIDTH_PX = 900
_CROP_WIDTH_IN_LINES = 30  # Context is measured in lines of text, so that it suits any size.
_HIGHLIGHT = (255, 236, 150)
_PLAIN_PAPER = 0.65  # The share of a picture that has one shade.
_LEAST_CONTRAST = 32  # Of 255.


def draw_page(pdf: bytes, index: int, width_px: int) -> bytes:
    with _page(pdf, index) as page:
        whole = Box(page=index, x=0, y=0, width=1, height=1)
        return _encoded(_render(page, whole, width_px))


def draw_crop(pdf: bytes, box: Box) -> bytes:
    with _page(pdf, box.page) as page:
        around = _surroundings(box, *page.get_size())
        picture = _render(page, around, _CROP_WIDTH_PX)
    x_scale, y_scale = picture.width / around.width, picture.height / around.height
    left, top = (box.x - around.x) * x_scale, (box.y - around.y) * y_scale
    edges = (left - 3, top - 3, left + box.width * x_scale + 3, top + box.height * y_scale + 3)
    marker = Image.new("RGB", picture.size, "white")
    marker.paste(_HIGHLIGHT, tuple(map(round, edges)))  # type: ignore[arg-type]
    return _encoded(ImageChops.multiply(picture, marker))


def has_ink(page: pdfium.PdfPage, box: Box) -> bool:
    """False for text that is white on white, covered over, or in a hidden layer."""
    histogram = _render(page, box, round(box.width * page.get_width() * 2)).convert("L").histogram()
    shades = [shade for shade, count in enumerate(histogram) if count]
    return shades[-1] - shades[0] >= _LEAST_CONTRAST


@contextmanager
def _page(pdf: bytes, index: int) -> Iterator[pdfium.PdfPage]:
    try:
        with closing(pdfium.PdfDocument(pdf)) as document:
            if document.init_forms():
                pdfium.raw.FPDF_RemoveFormFieldHighlight(document.formenv)
            if not 0 <= index < len(document):
                raise NoSuchPageError(f"The document has no page {index + 1}.")
            yield document[index]
    except pdfium.PdfiumError as error:
        raise DamagedDocumentError(f"Page {index + 1} of the PDF cannot be drawn.") from error


def _surroundings(box: Box, page_width: float, page_height: float) -> Box:
    line_pt = min(max(min(box.width * page_width, box.height * page_height), 10), 16)
    wanted_width = max(
        box.width + 6 * line_pt / page_width, _CROP_WIDTH_IN_LINES * line_pt / page_width
    )
    width, height = min(wanted_width, 1), min(box.height + 3.4 * line_pt / page_height, 1)
    x = min(max(box.x + (box.width - width) / 2, 0), 1 - width)
    y = min(max(box.y + (box.height - height) / 2, 0), 1 - height)
    return Box(page=box.page, x=x, y=y, width=width, height=height)


def _render(page: pdfium.PdfPage, part: Box, width_px: int) -> Image.Image:
    shape = part.height * page.get_height() / (part.width * page.get_width())
    most = min(MAX_SIDE_PX, MAX_SIDE_PX / shape, math.sqrt(MAX_PIXELS / shape))
    width = max(int(min(max(width_px, MIN_WIDTH_PX), most)), 1)
    height = max(int(width * shape), 1)
    # `page.render` rounds sizes up and crops inwards, which would shift boxes by a pixel or two.
    whole_width, whole_height = width / part.width, height / part.height
    place = map(round, (-part.x * whole_width, -part.y * whole_height, whole_width, whole_height))
    bitmap = pdfium.PdfBitmap.new_native(width, height, pdfium.raw.FPDFBitmap_BGRx)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
    arguments = (bitmap, page, *place, 0, pdfium.raw.FPDF_ANNOT)
    pdfium.raw.FPDF_RenderPageBitmap(*arguments)
    if page.formenv:
        pdfium.raw.FPDF_FFLDraw(page.formenv, *arguments)
    picture: Image.Image = bitmap.to_pil().convert("RGB")
    return picture


def _encoded(picture: Image.Image) -> bytes:
    """Print on plain paper is quickest and smallest without loss. Scans and photos are not."""
    shades, encoded = picture.getchannel("G").histogram(), BytesIO()
    if max(shades) > _PLAIN_PAPER * sum(shades):
        picture.save(encoded, "WEBP", lossless=True, quality=20, method=1)
    else:
        picture.save(encoded, "WEBP", quality=85, method=0)
    return encoded.getvalue()
