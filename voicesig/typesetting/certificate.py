"""The audit certificate: headed tables of facts, over as many pages as they need."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from voicesig.typesetting import brand
from voicesig.typesetting.canvas import Drawing
from voicesig.typesetting.characters import made_visible, require_short
from voicesig.typesetting.fonts import Style
from voicesig.typesetting.lines import LEADING, Line, Paragraph

_KIND = "Audit certificate"
_LEFT, _RIGHT = brand.MARGIN, brand.A4[0] - brand.MARGIN
_BOTTOM = brand.A4[1] - brand.FOOTER
_INSET = 9
_LABEL_X, _LABEL_WIDTH = _LEFT + _INSET, 128
_VALUE_X = _LABEL_X + _LABEL_WIDTH + 12
_VALUE_WIDTH = _RIGHT - _INSET - _VALUE_X
_SIZE, _LEAST_SIZE = 9, 7
_LINE = _SIZE * LEADING
_PADDING = 4.5  # Above and below a row's text.
_KEPT_LINES = 12  # A row up to this long is never split between pages.
_SHORT_SECTION = 260


@dataclass(frozen=True)
class Section:
    """Rows are a label and a value. Only in a value does a line feed start a new line."""

    heading: str
    rows: Sequence[tuple[str, str]]


_Row = Sequence[tuple[Line | None, Line | None]]


def audit_certificate(*, title: str, reference: str, sections: Sequence[Section]) -> bytes:
    require_short(title=title, reference=reference)
    tables = _Tables(title)
    for section in sections:
        require_short(heading=section.heading)
        tables.add(section)
    brand.draw_footers(tables.drawing, reference, numbered_as="Page")
    return tables.drawing.to_pdf(title=f"{_KIND}: {made_visible(title)}")


class _Tables:
    _y: float  # How far down the current page is filled.

    def __init__(self, title: str) -> None:
        self.drawing = Drawing()
        self._turn_page()
        self._y = brand.draw_title(self._page, title, self._y)

    def add(self, section: Section) -> None:
        rows = [_set_row(label, value) for label, value in section.rows]
        width = _RIGHT - _LEFT - 2 * _INSET
        self._heading = Paragraph(section.heading, Style.STRONG).fit(
            size=10.5, width=width, height=45
        )
        self._y += 16
        # A short section stays on one page, and no heading stands alone at the foot of one.
        kept = rows if sum(map(_kept_height, rows)) <= _SHORT_SECTION else rows[:2]
        if self._y + self._heading_height() + sum(map(_kept_height, kept)) > _BOTTOM:
            self._turn_page()
        self._draw_heading()
        for row in rows:
            self._draw_row(row)

    def _turn_page(self) -> None:
        self._page = self.drawing.new_page(*brand.A4)
        self._y = brand.draw_masthead(self._page, _KIND)

    def _make_room(self, height: float) -> None:
        if self._y + height > _BOTTOM:
            self._turn_page()
            self._draw_heading()  # Again, so that no page leaves in doubt whose facts these are.

    def _heading_height(self) -> float:
        return sum(line.height for line in self._heading) + 2 * _PADDING

    def _draw_heading(self) -> None:
        height = self._heading_height()
        self._page.panel((_LEFT, self._y), _RIGHT - _LEFT, height, brand.SUNKEN, radius=4)
        self._page.write(self._heading, _LABEL_X, self._y + _PADDING, brand.ACCENT)
        self._y += height

    def _draw_row(self, row: _Row) -> None:
        self._make_room(_kept_height(row))
        self._y += _PADDING
        for label, value in row:
            self._make_room(_LINE + _PADDING)
            for line, x, colour in [(label, _LABEL_X, brand.MUTED), (value, _VALUE_X, brand.TEXT)]:
                if line:
                    self._page.write([line], x, self._y + _SIZE - line.size, colour)
            self._y += _LINE
        self._y += _PADDING
        self._page.stroke((_LEFT, self._y), (_RIGHT, self._y), colour=brand.LINE, weight=0.5)


def _set_row(label: str, value: str) -> _Row:
    def flow(text: str, width: float) -> list[Line]:
        return Paragraph(text).flow(size=_SIZE, least_size=_LEAST_SIZE, width=width)

    paragraphs = value.replace("\r\n", "\n").split("\n")
    values = [line for text in paragraphs for line in flow(text, _VALUE_WIDTH)]
    return list(zip_longest(flow(label, _LABEL_WIDTH), values))


def _kept_height(row: _Row) -> float:
    return min(len(row), _KEPT_LINES) * _LINE + 2 * _PADDING
