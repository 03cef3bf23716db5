"""Draws a plot as SVG. Its look comes from the classes in plots.css, and all text is escaped."""

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from voicelab.metrics import Rates
from voicelab.report.axes import Axis
from voicelab.report.wording import printable

WIDTH = 340
_RIGHT, _TOP, _LINE = 10, 26, 16
_CHARACTER_WIDTH = 5.7
# A shape goes with each colour, so that nothing rests on telling colours apart.
MARKERS = (
    "m-3.8 0a3.8 3.8 0 1 0 7.6 0a3.8 3.8 0 1 0-7.6 0z",
    "m-3.4-3.4h6.8v6.8h-6.8z",
    "m0-4.8l4.6 8h-9.2z",
    "m0-5l4.6 5-4.6 5-4.6-5z",
    "m0 4.8l4.6-8h-9.2z",
    "m-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z",
)


class Plot:
    def __init__(self, title: str, x: Axis, y: Axis, *, height: int = 230, left: int = 46) -> None:
        self.x, self.y, self._title = x, y, title
        self._left, self._width, self._bottom = left, WIDTH - left - _RIGHT, _TOP + height
        self._frame: list[Markup] = []
        self._clipped: list[Markup] = []
        self._over: list[Markup] = []
        self._named: list[tuple[float, float, float]] = []
        self._key_x, self._key_y = 0.0, self._bottom + 52
        self._draw_frame()

    @property
    def height(self) -> int:
        return self._key_y + (8 if self._key_x else -12)

    def line(self, xs: ArrayLike, ys: ArrayLike, style: str) -> None:
        self._clipped.append(_path(self._route(xs, ys), f"line {style}"))

    def area(self, xs: ArrayLike, ys: ArrayLike, style: str) -> None:
        self._clipped.append(_path(self._route(xs, ys), f"area {style}"))

    def point(self, x: float, y: float, style: str, *, marker: int = 0, hint: str = "") -> None:
        """Mark a point. One that is off the scale, as zero is, sits hollow on the edge."""
        inside = np.clip(x, self.x.low, self.x.high), np.clip(y, self.y.low, self.y.high)
        style = f"point {style}" if inside == (x, y) else f"point hollow {style}"
        self._over.append(_path(self._route(*inside) + MARKERS[marker], style, hint))

    def name(self, x: float, y: float, text: str) -> None:
        """Write beside a point, on the side with more room, unless another name is in the way."""
        at_x, at_y = map(float, self._place(x, y))
        width = _CHARACTER_WIDTH * len(text)
        start = at_x + 10 if at_x + 10 + width < WIDTH - _RIGHT else at_x - 10 - width
        if not any(
            a < start + width and start < b and abs(c - at_y) < 10 for a, b, c in self._named
        ):
            self._named.append((start, start + width, at_y))
            self._over.append(_text(start + width / 2, at_y + 3.5, text, "key middle"))

    def new_key_row(self) -> None:
        self._key_x, self._key_y = 0, self._key_y + _LINE

    def key(self, text: str, style: str, *, kind: str = "line", marker: int | None = None) -> None:
        """Add an entry to the legend, which flows under the plot."""
        text = shortened(text, 50)
        width = 36 + _CHARACTER_WIDTH * len(text)
        if self._key_x and self._key_x + width > WIDTH:
            self.new_key_row()
        x, y = self._key_x + 4, self._key_y - 4
        samples = {"line": f"M{x:.1f} {y}h20", "area": f"M{x:.1f} {y - 5}h20v10h-20z"}
        if kind in samples:
            self._over.append(_path(samples[kind], f"{kind} {style}"))
        if marker is not None:
            self._over.append(_path(f"M{x + 10:.1f} {y}{MARKERS[marker]}", f"point {style}"))
        self._over.append(_text(x + 25, self._key_y, text, "key"))
        self._key_x += width

    def drawing(self) -> Markup:
        """Return the contents of an SVG element that is WIDTH by `height`."""
        box = self._left, _TOP, self._width, self._bottom - _TOP
        # An inner SVG element clips with no id, so any number of plots can share a page.
        clipped = Markup(
            '<svg x="{0}" y="{1}" width="{2}" height="{3}" viewBox="{0} {1} {2} {3}">{4}</svg>'
        ).format(*box, Markup().join(self._clipped))
        return Markup().join([*self._frame, clipped, *self._over])

    def __html__(self) -> Markup:
        return Markup(
            '<svg class="plot" role="img" aria-label="{}" viewBox="0 0 {} {}">{}</svg>'
        ).format(printable(self._title), WIDTH, self.height, self.drawing())

    def _draw_frame(self) -> None:
        left, width, bottom, grid = self._left, self._width, self._bottom, ""
        add = self._frame.append
        add(_text(4, 13, shortened(self._title, 48), "title"))
        for value, label in self.x.ticks(width, level=True):
            x = left + width * float(self.x.place(value))
            grid += f"M{x:.1f} {_TOP}V{bottom}"
            add(_text(x, bottom + 15, label, "middle"))
        for value, label in self.y.ticks(bottom - _TOP, level=False):
            y = bottom - (bottom - _TOP) * float(self.y.place(value))
            grid += f"M{left} {y:.1f}h{width}"
            add(_text(left - 7, y + 3.5, label, "end"))
        add(_path(grid, "grid"))
        add(_path(f"M{left} {_TOP}V{bottom}h{width}", "edge"))
        add(_text(left + width / 2, bottom + 31, self.x.label, "middle"))
        upright = _text(-(_TOP + bottom) / 2, 11, self.y.label, "middle")
        add(Markup('<g transform="rotate(-90)">{}</g>').format(upright))

    def _place(self, xs: ArrayLike, ys: ArrayLike) -> tuple[Rates, Rates]:
        across, up = self.x.place(xs), self.y.place(ys)
        return self._left + self._width * across, self._bottom - (self._bottom - _TOP) * up

    def _route(self, xs: ArrayLike, ys: ArrayLike) -> str:
        points = np.column_stack(self._place(xs, ys)).round(1)
        points = points[np.append(True, np.diff(points, axis=0).any(axis=1))]
        steps = np.diff(points, axis=0) == 0
        # A point in the middle of a level or upright run adds only bytes.
        needed = np.ones(len(points), dtype=bool)
        needed[1:-1] = ~(steps[1:] & steps[:-1]).any(axis=1)
        return "M" + " ".join(f"{x:g},{y:g}" for x, y in points[needed].tolist())


def shortened(text: str, most: int) -> str:
    """Cut from the middle, since names often differ only at the end."""
    text = printable(text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - (most + 1) // 2 :]}"


def _path(outline: str, style: str, hint: str = "") -> Markup:
    title = Markup("<title>{}</title>").format(printable(hint)) if hint else ""
    return Markup('<path class="{}" d="{}">{}</path>').format(style, outline, title)


def _text(x: float, y: float, text: str, style: str) -> Markup:
    element = Markup('<text class="{}" x="{:.1f}" y="{:.1f}">{}</text>')
    return element.format(style, x, y, printable(text))
