"""Draws the fields and marks whose drawing the file leaves to the viewer. PDFium is that viewer."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from io import BytesIO

import pikepdf
import pypdfium2 as pdfium
from pikepdf import Array, Dictionary, Name, Object, Pdf, Stream

from voicesig.documents.pdf.objects import dictionary, inherited, rectangle

_DRAWN_FROM = [
    "/Subtype",
    "/Rect",
    "/MK",
    "/BS",
    "/Border",
    "/C",
    "/IC",
    "/CA",
    "/QuadPoints",
    "/InkList",
    "/RD",
    "/AS",
    "/FT",
    "/Ff",
    "/V",
    "/DA",
    "/Q",
    "/Opt",
    "/I",
    "/TI",
    "/MaxLen",
]
_DEFAULT_STYLE = "/Helv 0 Tf 0 g"


def appearance(annotation: Dictionary) -> Stream | None:
    normal = dictionary(annotation.get("/AP")).get("/N")
    if isinstance(normal, Dictionary):
        state = annotation.get("/AS")
        normal = normal.get(state) if isinstance(state, Name) else None
    return normal if isinstance(normal, Stream) and rectangle(normal.get("/BBox")) else None


def draw(pdf: Pdf, annotations: Sequence[Dictionary]) -> None:
    """Give each annotation a new appearance, if PDFium can draw its kind."""
    if not annotations:
        return
    with closing(pdfium.PdfDocument(_sheet_of(pdf, annotations))) as viewer:
        viewer.init_forms()
        for page in viewer:
            page.render(scale=0.01)  # Appearances are made when first needed.
            page.close()
        viewer.save(drawn := BytesIO())
    with pikepdf.open(drawn) as sheet:
        for annotation, page in zip(annotations, sheet.pages, strict=True):
            if (stream := appearance(dictionary(page.Annots[0]))) is not None:
                stream.write(stream.read_bytes())  # So that the copy outlives the sheet.
                annotation.AP = Dictionary(N=pdf.copy_foreign(stream))


def shown_texts(pdf: Pdf, annotations: Sequence[Dictionary]) -> Iterator[str]:
    """The text in each annotation's appearance."""
    if not annotations:
        return
    sheet = Pdf.new()
    fonts = _copied(dictionary(pdf.Root.get("/AcroForm")).get("/DR", Dictionary()), pdf, sheet)
    for annotation in annotations:
        page = sheet.add_blank_page()
        if (stream := appearance(annotation)) is not None:
            copy = sheet.copy_foreign(stream)
            copy.Subtype = Name.Form
            copy.Resources = copy.get("/Resources", fonts)
            page.Resources = Dictionary(XObject=Dictionary(Shown=copy))
            page.Contents = sheet.make_stream(b"/Shown Do")
    with closing(pdfium.PdfDocument(_saved(sheet))) as viewer:
        for shown in viewer:
            yield shown.get_textpage().get_text_range()
            shown.close()


def _sheet_of(pdf: Pdf, annotations: Sequence[Dictionary]) -> bytes:
    """A PDF of these annotations alone, so that the document never passes through PDFium."""
    form, sheet, fields = dictionary(pdf.Root.get("/AcroForm")), Pdf.new(), []
    for index, annotation in enumerate(annotations):
        entries = {key: inherited(annotation, key) for key in _DRAWN_FROM}
        copy = _copied(Dictionary({k: v for k, v in entries.items() if v is not None}), pdf, sheet)
        copy.T = str(index)
        sheet.add_blank_page().Annots = Array([copy])
        if copy.get("/Subtype") == Name.Widget:
            fields.append(copy)
    sheet.Root.AcroForm = Dictionary(
        Fields=Array(fields),
        NeedAppearances=True,
        DA=str(form.get("/DA", _DEFAULT_STYLE)),
        DR=_copied(dictionary(form.get("/DR")), pdf, sheet),
    )
    return _saved(sheet)


def _copied(value: Object, source: Pdf, target: Pdf) -> Object:
    return target.copy_foreign(source.make_indirect(dictionary(value).copy()))


def _saved(pdf: Pdf) -> bytes:
    pdf.save(saved := BytesIO())
    return saved.getvalue()
