"""Writes values into form fields with Sayso's own fonts: a form's seldom cover every name."""

import re
from collections.abc import Sequence

from pikepdf import Array, Dictionary, Name, Page, Pdf, Stream

from voicesig.documents.pdf.appearances import appearance
from voicesig.documents.pdf.objects import dictionary, inherited, number, rectangle
from voicesig.typesetting.canvas import Canvas, Drawing
from voicesig.typesetting.lines import LEADING, Line, Paragraph

MULTILINE = 1 << 12
_COMB = 1 << 24
_PADDING_PT = 2
_DEFAULT_SIZE_PT = 11
_TURNS = {90: (0, 1, -1, 0), 180: (-1, 0, 0, -1), 270: (0, -1, 1, 0)}


def write_values(pdf: Pdf, values: Sequence[tuple[Dictionary, str]]) -> None:
    """Draw each value over its widget's present appearance, which is its empty frame."""
    if not values:
        return
    drawing = Drawing()
    for widget, value in values:
        left, bottom, right, top = rectangle(widget.Rect) or (0, 0, 0, 0)
        sides = (max(right - left, 8), max(top - bottom, 4))
        _write(drawing.new_page(*(sides[::-1] if _turn(widget) % 180 else sides)), widget, value)
    with Pdf.new() as sheet:
        drawing.append_to(sheet)
        for (widget, _), page in zip(values, sheet.pages, strict=True):
            widget.AP = Dictionary(N=_framed(pdf, widget, page))


def _turn(widget: Dictionary) -> int:
    return int(number(dictionary(widget.get("/MK")).get("/R"))) % 360


def _write(canvas: Canvas, widget: Dictionary, value: str) -> None:
    flags, cells = (int(number(inherited(widget, key))) for key in ("/Ff", "/MaxLen"))
    stated = re.search(r"(\d+(?:\.\d+)?)\s+Tf", str(inherited(widget, "/DA")))
    size = (float(stated[1]) if stated else 0) or _DEFAULT_SIZE_PT
    if flags & _COMB and len(value) <= cells:
        cell = canvas.width / cells
        for place, character in enumerate(value):
            lines = Paragraph(character).fit(size=size, width=cell, height=canvas.height)
            top = (canvas.height - lines[0].height) / 2
            canvas.write(lines, place * cell + (cell - lines[0].width) / 2, top, "#000000")
        return
    width = canvas.width - 2 * _PADDING_PT
    lines = _fitted(value, size, width, canvas.height)
    y = 0 if flags & MULTILINE else (canvas.height - sum(line.height for line in lines)) / 2
    alignment = min(max(number(inherited(widget, "/Q")), 0), 2) / 2
    for line in lines:
        x = _PADDING_PT + (width - line.width - line.indent) * alignment
        y = canvas.write([line], x, y, "#000000")


def _fitted(value: str, size: float, width: float, height: float) -> list[Line]:
    """Shrunk if need be: paper has no scroll bar."""
    paragraphs = [Paragraph(text or " ") for text in value.splitlines()]
    size = min(size, height / LEADING)
    while True:
        lines = [line for each in paragraphs for line in each.wrap(size=size, width=width)]
        if len(lines) * size * LEADING <= height + 1e-6:
            return lines
        size *= 0.9


def _framed(pdf: Pdf, widget: Dictionary, page: Page) -> Stream:
    content = page.Contents.read_bytes()
    resources = Dictionary(Font=pdf.copy_foreign(page.Resources).Font)
    turn = Array([*_TURNS.get(_turn(widget), (1, 0, 0, 1)), 0, 0])
    if (frame := appearance(widget)) is not None:  # PDFium drew it in this same space.
        frame.Subtype = Name.Form
        frame.Matrix = Array([1, 0, 0, 1, 0, 0])
        resources.XObject = Dictionary(Frame=frame)
        content = b"/Frame Do\n" + content
    return pdf.make_stream(
        content, Subtype=Name.Form, BBox=list(page.MediaBox), Matrix=turn, Resources=resources
    )
