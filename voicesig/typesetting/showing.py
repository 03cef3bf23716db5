"""The PDF operators that show a line so that it can also be searched and copied."""

from collections.abc import Iterator
from itertools import groupby

from voicesig.typesetting.embedding import Subset, utf16_hex
from voicesig.typesetting.fonts import Font
from voicesig.typesetting.lines import Line
from voicesig.typesetting.shaping import Cluster

_Point = tuple[float, float]


def show(line: Line, subsets: dict[Font, Subset]) -> Iterator[str]:
    """Draw from the origin, along the baseline. `subsets` gains the glyphs that were used."""
    yield "BT"
    for font, clusters in groupby(line.clusters, lambda cluster: cluster.font):
        if font not in subsets:
            subsets[font] = Subset(font, f"/F{len(subsets)}")
        shown = "".join(_letters(cluster, subsets[font], line.size) for cluster in clusters)
        array = f"[{shown}]TJ".replace("><", "").replace("[]TJ", "")
        yield f"{subsets[font].resource_name} {line.size:.3f} Tf {array}"
    yield "ET"
    yield from _accents(line)


def _letters(cluster: Cluster, subset: Subset, size: float) -> str:
    """Part of a TJ array. Where it needs another operator, it closes the array and opens one."""
    letters = [glyph for glyph in cluster.glyphs if not cluster.is_accent(glyph)]
    shown, meaning = "", ""
    for glyph in letters:
        code = subset.code(glyph.id, "" if meaning else cluster.text)
        meaning += subset.means(code)
        before = round(-1000 * glyph.right)
        after = subset.width(glyph.id) - round(1000 * glyph.advance) - before
        placed = (f"{before} " if before else "") + f"<{code:04X}>" + (f"{after} " if after else "")
        shown += f"]TJ {glyph.up * size:.2f} Ts [{placed}]TJ 0 Ts [" if glyph.up else placed
    if len(letters) == 1 and meaning == cluster.text:
        return shown
    return f"]TJ /Span <</ActualText <FEFF{utf16_hex(cluster.text)}> >> BDC [{shown}]TJ EMC ["


def _accents(line: Line) -> Iterator[str]:
    """Floating accents and Arabic dots, as shapes: their letter already carries their text.

    Drawn as text, they make viewers break words and lines when copying or searching.
    """
    x = 0.0
    for cluster in line.clusters:
        for glyph in cluster.glyphs:
            if cluster.is_accent(glyph):
                pen = _Pen()
                cluster.font.shaper.draw_glyph_with_pen(glyph.id, pen)
                scale = line.size / cluster.font.face.upem
                at = f"{(x + glyph.right) * line.size:.2f} {glyph.up * line.size:.2f}"
                if pen.path:
                    yield f"q {scale:f} 0 0 {scale:f} {at} cm {' '.join(pen.path)} f Q"
            x += glyph.advance


class _Pen:
    """Takes an outline from HarfBuzz, which sets the names of these methods."""

    def __init__(self) -> None:
        self.path: list[str] = []
        self._last = (0.0, 0.0)

    def moveTo(self, point: _Point) -> None:  # noqa: N802
        self._add("m", point)

    def lineTo(self, point: _Point) -> None:  # noqa: N802
        self._add("l", point)

    def curveTo(self, *points: _Point) -> None:  # noqa: N802
        self._add("c", *points)

    def qCurveTo(self, handle: _Point, end: _Point) -> None:  # noqa: N802
        # PDF has only cubic curves.
        handles = [((x + 2 * handle[0]) / 3, (y + 2 * handle[1]) / 3) for x, y in (self._last, end)]
        self._add("c", *handles, end)

    def closePath(self) -> None:  # noqa: N802
        self.path.append("h")

    def _add(self, operator: str, *points: _Point) -> None:
        self.path += [*(f"{x:.0f} {y:.0f}" for x, y in points), operator]
        self._last = points[-1]
