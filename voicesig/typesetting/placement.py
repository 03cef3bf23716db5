"""From a box on a page as it is shown to the page's own coordinates (ISO 32000, 7.7.3.3)."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from pikepdf import Array, Dictionary, Object

from voicesig.documents.geometry import Box, PageSize

Rectangle = tuple[float, float, float, float]  # Left, bottom, right, top.

_LETTER = (0.0, 0.0, 612.0, 792.0)  # What viewers show when a page gives no usable size.


@dataclass(frozen=True)
class Frame:
    """The part of a page that a viewer shows, and how it turns and scales it."""

    shown: Rectangle
    rotation: int  # Clockwise, in degrees.
    points_per_unit: float

    @classmethod
    def of(cls, page: Dictionary) -> Self:
        """`page` holds its inherited attributes itself, as pikepdf arranges on opening."""
        media = _rectangle(page.get("/MediaBox")) or _LETTER
        crop = _rectangle(page.get("/CropBox")) or media
        left, bottom = max(media[0], crop[0]), max(media[1], crop[1])
        right, top = min(media[2], crop[2]), min(media[3], crop[3])
        unit = _number(page.get("/UserUnit"))
        return cls(
            shown=(left, bottom, right, top) if left < right and bottom < top else media,
            rotation=int(_number(page.get("/Rotate")) / 90) % 4 * 90,
            points_per_unit=unit if unit > 0 else 1,
        )

    @property
    def size(self) -> PageSize:
        left, bottom, right, top = (edge * self.points_per_unit for edge in self.shown)
        if self.rotation % 180:
            return PageSize(width=top - bottom, height=right - left)
        return PageSize(width=right - left, height=top - bottom)

    def rectangle(self, box: Box) -> Rectangle:
        x0, y0 = self._point(box.x, box.y)
        x1, y1 = self._point(box.x + box.width, box.y + box.height)
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)

    def _point(self, across: float, down: float) -> tuple[float, float]:
        x, y = {
            0: (across, 1 - down),
            90: (down, across),
            180: (1 - across, down),
            270: (1 - down, 1 - across),
        }[self.rotation]
        left, bottom, right, top = self.shown
        return left + x * (right - left), bottom + y * (top - bottom)


def _rectangle(value: Object | None) -> Rectangle | None:
    if not isinstance(value, Array) or len(value) != 4:
        return None
    x0, y0, x1, y1 = (_number(value[index]) for index in range(4))
    if x0 == x1 or y0 == y1:
        return None
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _number(value: object) -> float:
    return float(value) if isinstance(value, int | Decimal) else 0
