"""Pages added after the document, with a box for each signer who was given none."""

from collections import Counter
from collections.abc import Sequence

from voicesig.documents.geometry import Box, PageSize
from voicesig.typesetting import brand
from voicesig.typesetting.canvas import Canvas, Drawing
from voicesig.typesetting.fonts import Style
from voicesig.typesetting.lines import Paragraph

_PAPER_SIDES = (390, 1230)  # In points: takes in slides, A5, A3 and tabloid.
_BOX_WIDTH, _BOX_HEIGHT = 220, 66
_CAPTION = 36
_GUTTER, _ROW_GAP = 24, 14


def draw_signature_pages(
    signers: Sequence[tuple[int, str]], pages: Sequence[PageSize], *, title: str, reference: str
) -> tuple[Drawing, list[Box]]:
    """The pages to follow `pages`, and a box for each signer, given by number and name."""
    width, height = _paper(pages)
    body = width - 2 * brand.MARGIN
    columns = int((body + _GUTTER) // (_BOX_WIDTH + _GUTTER))
    pitch = (body + _GUTTER) / columns
    box_width = min(pitch - _GUTTER, 1.2 * _BOX_WIDTH)

    drawing = Drawing()
    boxes = []
    y = height
    for start in range(0, len(signers), columns):
        if y + _BOX_HEIGHT + _CAPTION > height - brand.FOOTER:
            y = _draw_head(drawing.new_page(width, height), title)
        for column, (number, name) in enumerate(signers[start : start + columns]):
            x = brand.MARGIN + column * pitch
            _draw_caption(drawing.pages[-1], number, name, x, y + _BOX_HEIGHT, box_width)
            boxes.append(
                Box(
                    page=len(pages) + len(drawing.pages) - 1,
                    x=x / width,
                    y=y / height,
                    width=box_width / width,
                    height=_BOX_HEIGHT / height,
                )
            )
        y += _BOX_HEIGHT + _CAPTION + _ROW_GAP
    brand.draw_footers(drawing, reference, numbered_as="Signature page")
    return drawing, boxes


def _paper(pages: Sequence[PageSize]) -> tuple[float, float]:
    """The document's commonest paper, unless that is a label or a poster."""
    sides = Counter((page.width, page.height) for page in pages).most_common(1)[0][0]
    least, most = _PAPER_SIDES
    return sides if all(least <= side <= most for side in sides) else brand.A4


def _draw_head(page: Canvas, title: str) -> float:
    y = brand.draw_title(page, title, brand.draw_masthead(page, "Signatures"))
    note = Paragraph("This page is part of the document. Each signature covers all of its pages.")
    lines = note.wrap(size=9, width=page.width - 2 * brand.MARGIN)
    return page.write(lines, brand.MARGIN, y + 2, brand.MUTED) + 24


def _draw_caption(page: Canvas, number: int, name: str, x: float, y: float, width: float) -> None:
    page.stroke((x, y + 4), (x + width, y + 4), colour=brand.EDGE, weight=0.6)
    lines = Paragraph(name, Style.STRONG).fit(size=9.5, width=width, height=20)
    y = page.write(lines, x, y + 8, brand.TEXT)
    # The number tells apart two signers of one name.
    page.write(Paragraph(f"Signer {number}").wrap(size=8, width=width), x, y, brand.MUTED)
