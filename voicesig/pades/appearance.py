"""Putting the stamp into a signature field."""

from io import BytesIO

from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.pdf_utils.rw_common import find_inherited_value_in_tree
from pyhanko.pdf_utils.writer import BasePdfFileWriter

from voicesig.pades.errors import UnsignableError

# A page is shown turned clockwise, so the stamp is turned back by as much. Readers then fit the
# turned stamp to the field, which makes a translation needless.
_TURNED_BACK = {
    0: (1, 0, 0, 1, 0, 0),
    90: (0, 1, -1, 0, 0, 0),
    180: (-1, 0, 0, -1, 0, 0),
    270: (0, -1, 1, 0, 0, 0),
}


def draw_stamp(writer: BasePdfFileWriter, field: generic.DictionaryObject, stamp: bytes) -> None:
    if "/Rect" not in field or "/P" not in field:
        raise UnsignableError("The signature field has no place on a page.")
    rotation = find_inherited_value_in_tree(field["/P"], "/Rotate", "/Parent") or 0
    form = writer.import_page_as_xobject(PdfFileReader(BytesIO(stamp)))
    matrix = _TURNED_BACK[int(rotation) % 360]
    form.get_object()["/Matrix"] = generic.ArrayObject(map(generic.NumberObject, matrix))
    field["/AP"] = generic.DictionaryObject({generic.NameObject("/N"): form})
