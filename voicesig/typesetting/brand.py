"""Sayso's look on paper: the colours of base.css, the mark of icon.svg, and a page's frame."""

from voicesig.typesetting.canvas import Canvas, Drawing
from voicesig.typesetting.fonts import Style
from voicesig.typesetting.lines import Paragraph

TEXT = "#14211f"
MUTED = "#52625f"
ACCENT = "#0b6b63"
ON_ACCENT = "#ffffff"
SUNKEN = "#f3f6f6"
LINE = "#dde4e3"
EDGE = "#7c8b89"

A4 = (595.28, 841.89)
MARGIN = 48.0
FOOTER = 64.0  # The height kept free at the foot of a page.

_BARS = [(8, 14, 18), (13.3, 9, 23), (18.7, 11.5, 20.5), (24, 14, 18)]  # x, top, bottom, of 32.


def draw_mark(page: Canvas, x: float, y: float, size: float) -> None:
    unit = size / 32
    page.panel((x, y), size, size, ACCENT, radius=8 * unit)
    for across, top, bottom in _BARS:
        ends = [(x + across * unit, y + down * unit) for down in (top, bottom)]
        page.stroke(*ends, colour=ON_ACCENT, weight=3 * unit)


def draw_masthead(page: Canvas, kind: str) -> float:
    """The mark, and what kind of page this is. Returns where the page's body starts."""
    right, top = page.width - MARGIN, 40
    draw_mark(page, MARGIN, top, 20)
    page.write(Paragraph("Sayso", Style.STRONG).wrap(size=14, width=80), MARGIN + 27, top, TEXT)
    label = Paragraph(kind, Style.STRONG).wrap(size=11, width=160)
    page.write(label, right - label[0].width, top + 3, ACCENT)
    page.stroke((MARGIN, top + 31), (right, top + 31), colour=ACCENT, weight=1.2)
    return top + 50


def draw_title(page: Canvas, title: str, y: float) -> float:
    lines = Paragraph(title, Style.STRONG).fit(size=19, width=page.width - 2 * MARGIN, height=64)
    return page.write(lines, MARGIN, y, TEXT)


def draw_footers(drawing: Drawing, reference: str, *, numbered_as: str) -> None:
    source = Paragraph(f"Reference {reference}")
    for number, page in enumerate(drawing.pages, start=1):
        right, y = page.width - MARGIN, page.height - FOOTER + 16
        page.stroke((MARGIN, y), (right, y), colour=LINE, weight=0.6)
        count = Paragraph(f"{numbered_as} {number} of {len(drawing.pages)}").wrap(size=8, width=160)
        room = right - MARGIN - count[0].width - 16
        page.write(source.fit(size=8, width=room, height=23), MARGIN, y + 6, MUTED)
        page.write(count, right - count[0].width, y + 6, MUTED)
