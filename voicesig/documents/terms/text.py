"""A page's text in reading order, and where each character of it is seen."""

import ctypes
import re
from dataclasses import dataclass
from functools import cached_property

import pypdfium2 as pdfium

from voicesig.documents.geometry import Box

_GRID = 1_000_000  # PDFium converts coordinates only to whole pixels.
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_SPACES = re.compile(" +")
_BREAK_IN_WORD = "\ufffe"  # PDFium's mark for a hyphen that ends a line.
_ODD_SPACE = re.compile(r"[^\S\n]|[\x00-\x08\x0e-\x1f_]")
_LABEL = re.compile(r".*:|[A-Z][^\s.,;]*(?: [^\s.,;]+){0,3}")
_BESIDE_A_FIGURE = re.compile(
    r"(?<=\d) (?=[\d€$£]|[A-Z]{3}\b)|(?:(?<=[€$£])|(?<=\b[A-Z]{3})) (?=\d)"
)
_WIDEST_SPACE, _NARROWEST_GUTTER = 0.5, 1.5  # In heights of a line.
_MAX_VALUE_WORDS = 5
_MAX_LINES_TO_PAIR = 300


@dataclass(frozen=True, slots=True)
class _Edges:
    left: float
    top: float
    right: float
    bottom: float

    def level_with(self, other: "_Edges") -> bool:
        overlap = min(self.bottom, other.bottom) - max(self.top, other.top)
        return overlap > 0.4 * min(self.bottom - self.top, other.bottom - other.top)


class PageText:
    """Valid while its page is open."""

    def __init__(self, page: pdfium.PdfPage, index: int) -> None:
        self.index = index
        self._page, self._characters = page, page.get_textpage()
        self._raw: str = self._characters.get_text_range(errors="replace")
        self._sources: list[int] = []  # For each character of `text`, its place in `_raw`.
        for row in self._rows():
            for position, (start, end) in enumerate(row, 1):
                self._sources += self._kept(start, end)
                self._sources.append(-1 if position == len(row) else -2)
        source = f"{self._raw} \n".replace(_BREAK_IN_WORD, "-")
        text = _ODD_SPACE.sub(" ", "".join([source[place] for place in self._sources]))
        self.text = _BESIDE_A_FIGURE.sub(self._gap, text)

    def box(self, start: int, end: int) -> Box | None:
        """Around all of the characters, on however many lines. None if they are off the page."""
        places = [self._sources[at] for at in range(start, end) if not self.text[at].isspace()]
        if not (edges := [self._edges(place) for place in places]):
            return None
        left, top = max(min(e.left for e in edges), 0), max(min(e.top for e in edges), 0)
        right, bottom = min(max(e.right for e in edges), 1), min(max(e.bottom for e in edges), 1)
        off_page = any(e.right < 0 or e.left > 1 or e.bottom < 0 or e.top > 1 for e in edges)
        if off_page or left >= right or top >= bottom:
            return None
        return Box(page=self.index, x=left, y=top, width=right - left, height=bottom - top)

    def size(self, at: int) -> float:
        """The size of a character's type, in points."""
        index, matrix = self._index(self._sources[at]), pdfium.raw.FS_MATRIX()
        pdfium.raw.FPDFText_GetMatrix(self._characters, index, matrix)
        size: float = pdfium.raw.FPDFText_GetFontSize(self._characters, index)
        return abs(size * complex(matrix.c, matrix.d))

    def _gap(self, space: re.Match[str]) -> str:
        """PDFium gives one space both inside "3 450" and between the cells "3" and "450".

        This keeps the first, makes the second a tab, and an en space if it could be either.
        """
        (left, bottom, right, top), after = (
            self._characters.get_charbox(self._index(self._sources[at]), loose=True)
            for at in (space.start() - 1, space.end())
        )
        gap = max(after[0] - right, left - after[2], after[1] - top, bottom - after[3])
        line = max(right - left, top - bottom)
        if gap > _NARROWEST_GUTTER * line:
            return "\t"
        return "\N{EN SPACE}" if gap > _WIDEST_SPACE * line else " "

    def _rows(self) -> list[list[tuple[int, int]]]:
        """Lines, with each value that was drawn later, as a form's are, put beside its label."""
        rows: list[list[tuple[int, int]]] = []
        labels: list[tuple[_Edges, list[tuple[int, int]]]] = []
        lines = [line.span() for line in _LINE.finditer(self._raw)]
        if len(lines) > _MAX_LINES_TO_PAIR:
            return [[line] for line in lines]
        for start, end in (piece for line in lines for piece in self._pieces(*line)):
            # A longer line is prose, in the page's next column.
            is_value = labels and self._raw.count(" ", start, end) < _MAX_VALUE_WORDS
            first = self._edges(start) if is_value else None
            beside = [
                (last.right, row)
                for last, row in labels
                if first and last.level_with(first) and last.right <= first.right
            ]
            if beside:
                max(beside, key=lambda each: each[0])[1].append((start, end))
                continue
            rows.append([(start, end)])
            label = self._raw[start:end].rstrip("_ ")
            if _LABEL.fullmatch(label):
                last = self._edges(start + len(label) - 1)
                if last.level_with(self._edges(start)):
                    labels.append((last, rows[-1]))
        return rows

    def _pieces(self, start: int, end: int) -> list[tuple[int, int]]:
        """PDFium runs the values of a flattened form into one line. This parts them again."""
        first, last = self._edges(start), self._edges(end - 1)
        height = first.bottom - first.top
        is_dense = first.level_with(last) and 0 < last.right - first.left < (end - start) * height
        if is_dense or end - start < 2 or not first.level_with(self._edges(start + 1)):
            return [(start, end)]
        pieces = []
        for space in _SPACES.finditer(self._raw, start + 1, end):
            before, after = self._edges(space.start() - 1), self._edges(space.end())
            if not before.level_with(after) or abs(after.left - before.right) > 3 * height:
                pieces.append((start, space.start()))
                start = space.end()
        return [*pieces, (start, end)]

    def _kept(self, start: int, end: int) -> list[int]:
        """All but hyphens that only break a word: "Non-Disclosure" and "12-month" keep theirs."""
        raw = self._raw
        if _BREAK_IN_WORD not in raw[start:end]:
            return list(range(start, end))
        return [
            at
            for at in range(start, end)
            if raw[at] != _BREAK_IN_WORD
            or not (raw[at - 1].isalpha() and raw[at + 1 : at + 2].islower())
        ]

    @cached_property
    def _has_surrogates(self) -> bool:
        return max(self._raw, default="") > "\uffff"

    def _index(self, place: int) -> int:
        units = len(self._raw[:place].encode("utf-16-le")) // 2 if self._has_surrogates else place
        index: int = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(self._characters, units)
        return max(index, 0)

    def _edges(self, place: int) -> _Edges:
        left, bottom, right, top = self._characters.get_charbox(self._index(place), loose=True)
        (x0, y0), (x1, y1) = self._shown(left, bottom), self._shown(right, top)
        return _Edges(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))

    def _shown(self, x: float, y: float) -> tuple[float, float]:
        across, down = ctypes.c_int(), ctypes.c_int()
        pdfium.raw.FPDF_PageToDevice(self._page, 0, 0, _GRID, _GRID, 0, x, y, across, down)
        return across.value / _GRID, down.value / _GRID
