"""What a signature looks like on the page."""

from datetime import date

from voicesig.typesetting import brand
from voicesig.typesetting.canvas import Drawing
from voicesig.typesetting.characters import require_short
from voicesig.typesetting.errors import BadBoxError
from voicesig.typesetting.fonts import Style
from voicesig.typesetting.lines import LEADING, Paragraph

MIN_BOX_PT = (130.0, 44.0)  # Its small print is then 5 points high.
_MAX_BOX_PT = 1e9  # Beyond the largest page that PDF can describe.
_ROUNDING_PT = 0.01


def is_legible(width_pt: float, height_pt: float) -> bool:
    sides = zip((width_pt, height_pt), MIN_BOX_PT, strict=True)
    return all(least - _ROUNDING_PT <= side < _MAX_BOX_PT for side, least in sides)


def stamp(
    *,
    name: str,
    email: str,
    by_voice: bool,
    day: date,
    reference: str,
    width_pt: float,
    height_pt: float,
) -> bytes:
    """A one-page PDF of the given size. It has no background, so it hides nothing beneath it."""
    require_short(name=name, email=email, reference=reference)
    if not is_legible(width_pt, height_pt):
        least = "{:g} by {:g} points".format(*MIN_BOX_PT)
        raise BadBoxError(f"A signature needs a box of at least {least}.")
    drawing = Drawing()
    page = drawing.new_page(width_pt, height_pt)

    # Lengths are those of the least box, and grow with the box.
    unit = min(width_pt / MIN_BOX_PT[0], height_pt / MIN_BOX_PT[1])
    small = 5 * unit
    row = small * LEADING
    left, top = 11 * unit, (height_pt - 42 * unit) / 2
    width = width_pt - left - 2 * unit

    brand.draw_mark(page, 0.5 * unit, top, 7.5 * unit)
    spine, foot = 4.25 * unit, top + 41 * unit
    page.stroke((spine, top + 10 * unit), (spine, foot), colour=brand.ACCENT, weight=0.7 * unit)

    method = "Signed by voice" if by_voice else "Signed with a passkey, no recording"
    y = top
    for text, style, colour, height in [
        (method, Style.STRONG, brand.ACCENT, 8 * unit),
        (name, Style.SIGNATURE, brand.TEXT, 20 * unit),
        (email, Style.PLAIN, brand.TEXT, row),
        (f"{day.isoformat()} · {reference}", Style.PLAIN, brand.MUTED, row),
    ]:
        size = min(height / LEADING, 13 * unit)
        lines = Paragraph(text, style).fit(size=size, width=width, height=height)
        page.write(lines, left, y + (height - sum(line.height for line in lines)) / 2, colour)
        y += height
    return drawing.to_pdf()
