"""Makes the original that everyone signs: the document, with an empty field for each signer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import combinations

import pikepdf

from voicesig.documents.geometry import Box, PageSize
from voicesig.typesetting.characters import made_visible, require_short
from voicesig.typesetting.errors import BadBoxError, BadFieldError, CannotFreezeError
from voicesig.typesetting.fields import Form
from voicesig.typesetting.placement import Frame
from voicesig.typesetting.signature_pages import draw_signature_pages
from voicesig.typesetting.stamps import MIN_BOX_PT, is_legible

MAX_SLOTS = 20
_FIELD_NAME = re.compile(r"[\w -]{1,100}", re.ASCII)  # A full stop would name a parent field.
_TOUCHING = 1e-6  # Boxes that share an edge may overlap by this much of the page.


@dataclass(frozen=True)
class Slot:
    field: str
    name: str
    box: Box | None  # None asks for a box on an added signature page.


@dataclass(frozen=True)
class Original:
    pdf: bytes
    boxes: dict[str, Box]  # By field.
    pages: tuple[PageSize, ...]


def freeze(pdf: bytes, slots: Sequence[Slot], *, title: str, reference: str) -> Original:
    """This parses the document, so a server calls it through `run_limited`."""
    require_short(title=title, reference=reference)
    _check_slots(slots)
    try:
        with pikepdf.open(BytesIO(pdf)) as document:
            if document.is_encrypted:
                raise pikepdf.PasswordError
            return _freeze(document, slots, title, reference)
    except pikepdf.PasswordError as error:
        raise CannotFreezeError("The PDF is encrypted.") from error
    except pikepdf.PdfError as error:
        raise CannotFreezeError("The PDF is damaged.") from error


def _freeze(document: pikepdf.Pdf, slots: Sequence[Slot], title: str, reference: str) -> Original:
    sizes = [Frame.of(page.obj).size for page in document.pages]
    if not sizes:
        raise CannotFreezeError("The PDF has no pages.")
    _check_boxes(slots, sizes)
    form = Form(document)

    unplaced = [(number, slot.name) for number, slot in enumerate(slots, 1) if slot.box is None]
    drawing, added = draw_signature_pages(unplaced, sizes, title=title, reference=reference)
    drawing.append_to(document)
    sizes += [PageSize(width=page.width, height=page.height) for page in drawing.pages]

    boxes = {slot.field: slot.box or added.pop(0) for slot in slots}
    for slot in slots:
        box = boxes[slot.field]
        page = document.pages[box.page].obj
        form.add_signature_field(page, box, field=slot.field, signer=slot.name)

    output = BytesIO()
    document.save(output, min_version="1.7", deterministic_id=True, fix_metadata_version=False)
    return Original(output.getvalue(), boxes, tuple(sizes))


def _check_slots(slots: Sequence[Slot]) -> None:
    if not 1 <= len(slots) <= MAX_SLOTS:
        raise BadFieldError(f"A document takes from 1 to {MAX_SLOTS} signers.")
    if len({slot.field for slot in slots}) < len(slots):
        raise BadFieldError("Each signer needs a field of their own.")
    for slot in slots:
        require_short(name=slot.name)
        if not _FIELD_NAME.fullmatch(slot.field):
            raise BadFieldError("A field's name is 1 to 100 letters, digits, spaces, - or _.")


def _check_boxes(slots: Sequence[Slot], sizes: Sequence[PageSize]) -> None:
    placed = [
        (f"signer {number} ({made_visible(slot.name)})", slot.box)
        for number, slot in enumerate(slots, 1)
        if slot.box
    ]
    for who, box in placed:
        if box.page >= len(sizes):
            raise BadBoxError(
                f"The box of {who} is on page {box.page + 1}, "
                f"but the document ends at page {len(sizes)}."
            )
        width, height = box.width * sizes[box.page].width, box.height * sizes[box.page].height
        if not is_legible(width, height):
            raise BadBoxError(
                f"The box of {who} is too small: it is {int(width)} by {int(height)} points, "
                f"and a signature needs {MIN_BOX_PT[0]:g} by {MIN_BOX_PT[1]:g}."
            )
    for (who, box), (other, other_box) in combinations(placed, 2):
        if _overlap(box, other_box):
            raise BadBoxError(f"The boxes of {who} and {other} overlap on page {box.page + 1}.")


def _overlap(a: Box, b: Box) -> bool:
    across = min(a.x + a.width, b.x + b.width) - max(a.x, b.x)
    down = min(a.y + a.height, b.y + b.height) - max(a.y, b.y)
    return a.page == b.page and min(across, down) > _TOUCHING
