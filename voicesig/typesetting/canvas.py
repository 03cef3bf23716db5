"""Pages to draw on. Positions are in points from the top left corner."""

from collections.abc import Iterable
from io import BytesIO

from pikepdf import Dictionary, Name, Page, Pdf

from voicesig.typesetting.embedding import Subset
from voicesig.typesetting.fonts import Font
from voicesig.typesetting.lines import Line
from voicesig.typesetting.showing import show

_BASELINE = 1.05  # Below the top of a line, in ems.
_CURVE = 0.4477  # How far from a corner the handles of a quarter circle lie, in radii.

Point = tuple[float, float]


class Canvas:
    def __init__(self, width: float, height: float, subsets: dict[Font, Subset]) -> None:
        self.width, self.height = width, height
        self._subsets = subsets
        self._operators: list[str] = []

    def write(self, lines: Iterable[Line], x: float, y: float, colour: str) -> float:
        """Draw lines downwards from `y`, and return where they end."""
        for line in lines:
            origin = self._at((x + line.indent, y + _BASELINE * line.size))
            shown = show(line, self._subsets)
            self._operators += [f"q {rgb(colour)} rg 1 0 0 1 {origin} cm", *shown, "Q"]
            y += line.height
        return y

    def stroke(self, *points: Point, colour: str, weight: float) -> None:
        path = " ".join(f"{self._at(point)} {'l' if n else 'm'}" for n, point in enumerate(points))
        self._operators.append(f"{rgb(colour)} RG {weight:.2f} w 1 J 1 j {path} S")

    def panel(self, corner: Point, width: float, height: float, colour: str, radius: float) -> None:
        """A filled rectangle with round corners."""
        left, top = corner
        right, bottom = left + width, top + height
        handle = radius * _CURVE
        path = [f"{self._at((left, top + radius))} m"]
        # Each corner, with the directions back along the edge before it and on along the next.
        for x, y, (back_x, back_y), (on_x, on_y) in [
            (left, top, (0, 1), (1, 0)),
            (right, top, (-1, 0), (0, 1)),
            (right, bottom, (0, -1), (-1, 0)),
            (left, bottom, (1, 0), (0, -1)),
        ]:
            start, first = (self._at((x + back_x * d, y + back_y * d)) for d in (radius, handle))
            second, end = (self._at((x + on_x * d, y + on_y * d)) for d in (handle, radius))
            path.append(f"{start} l {first} {second} {end} c")
        self._operators.append(f"{rgb(colour)} rg {' '.join(path)} f")

    def content(self) -> bytes:
        return "\n".join(self._operators).encode()

    def _at(self, point: Point) -> str:
        return f"{point[0]:.2f} {self.height - point[1]:.2f}"


def rgb(colour: str) -> str:
    return " ".join(f"{channel / 255:.3f}" for channel in bytes.fromhex(colour.removeprefix("#")))


class Drawing:
    """Pages that share their fonts. Each caller makes its own, so threads share nothing."""

    def __init__(self) -> None:
        self.pages: list[Canvas] = []
        self._subsets: dict[Font, Subset] = {}

    def new_page(self, width: float, height: float) -> Canvas:
        self.pages.append(Canvas(width, height, self._subsets))
        return self.pages[-1]

    def append_to(self, pdf: Pdf) -> None:
        fonts = {subset.resource_name: subset.embed(pdf) for subset in self._subsets.values()}
        resources = pdf.make_indirect(Dictionary(Font=Dictionary(fonts)))
        for canvas in self.pages:
            paper = [0, 0, canvas.width, canvas.height]
            page = Dictionary(
                Type=Name.Page,
                MediaBox=paper,
                CropBox=paper,  # This and the rotation would otherwise be inherited.
                Rotate=0,
                Resources=resources,
                Contents=pdf.make_stream(canvas.content()),
            )
            pdf.pages.append(Page(pdf.make_indirect(page)))

    def to_pdf(self, *, title: str = "") -> bytes:
        with Pdf.new() as pdf:
            self.append_to(pdf)
            if title:
                pdf.docinfo[Name.Title] = title
            output = BytesIO()
            pdf.save(output, min_version="1.7", deterministic_id=True, fix_metadata_version=False)
        return output.getvalue()
