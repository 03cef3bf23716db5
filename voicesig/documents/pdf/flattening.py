"""Makes fields and marks part of their pages. Of all annotations, only links remain."""

from collections import Counter
from collections.abc import Iterator

import pikepdf
from pikepdf import Array, Dictionary, Name, Page, Pdf

from voicesig.documents.pdf.appearances import appearance, draw
from voicesig.documents.pdf.fields import show_values
from voicesig.documents.pdf.lettering import MULTILINE
from voicesig.documents.pdf.objects import (
    dictionaries,
    dictionary,
    inherited,
    items,
    keep_only,
    number,
    rectangle,
    remove,
)

_NOT_ON_SCREEN = 1 << 1 | 1 << 5
_PRINTED = 1 << 2
_ICONS = frozenset({"/Text", "/FileAttachment", "/Sound"})
_LINK = frozenset(
    [
        "/Type",
        "/Subtype",
        "/Rect",
        "/QuadPoints",
        "/Border",
        "/BS",
        "/C",
        "/A",
        "/Dest",
        "/Contents",
        "/StructParent",
    ]
)
_NOTICES = {
    "field": "Form fields were made part of the page, with their values, and can no longer change.",
    "signature": "Empty signature fields were removed. Place the signers' boxes in Sayso.",
    "mark": "Highlights, stamps and other marks were made part of the page.",
    "comment": "Pop-up comments were removed, as signers would not see them.",
    "hidden": "Hidden fields and marks were removed.",
    "undrawn": "Some marks could not be drawn, and were removed. Check the pages.",
}


def flatten(pdf: Pdf) -> Iterator[str]:
    changes: set[str] = set()
    found = [_own_annotations(pdf, page) for page in pdf.pages]
    drawn = [[each for each in page if _is_drawn(each, changes)] for page in found]
    if any(drawn):
        _give_appearances(pdf, [each for page in drawn for each in page], changes)
        for page, annotations in zip(pdf.pages, drawn, strict=True):
            _make_ready(pdf, page, annotations)
        remove(dictionary(pdf.Root.get("/AcroForm")), "/NeedAppearances")
        pdf.flatten_annotations("screen")
    if "/XFA" in dictionary(pdf.Root.get("/AcroForm")):
        yield "The form's second, XFA version was removed. Check that the pages show every value."
    for page, annotations in zip(pdf.pages, found, strict=True):
        _keep_links(page, annotations)
    yield from (notice for change, notice in _NOTICES.items() if change in changes)


def _own_annotations(pdf: Pdf, page: Page) -> list[Dictionary]:
    """The page's annotations, each as an object of its own.

    A signature adds to its page's list of annotations. A validator can tell that the rest are
    untouched only if the list holds references, and is shared with no other page.
    """
    listed = dictionaries(page.get("/Annots"))
    remove(page.obj, "/Annots")
    return [each if each.is_indirect else pdf.make_indirect(each) for each in listed]


def _is_drawn(annotation: Dictionary, changes: set[str]) -> bool:
    kind = str(annotation.get("/Subtype"))
    if kind == "/Popup" or (kind == "/Link" and appearance(annotation) is None):
        return False
    if kind == "/Widget" and inherited(annotation, "/FT") == Name.Sig:
        changes.add("signature")
        return appearance(annotation) is not None and not _is_hidden(annotation)
    if kind not in ("/Widget", "/FreeText", "/Link") and str(annotation.get("/Contents", "")):
        changes.add("comment")
    if kind in _ICONS:
        return False
    if _is_hidden(annotation):
        changes.add("hidden")
        return False
    changes.add("field" if kind == "/Widget" else "mark")
    return True


def _is_hidden(annotation: Dictionary) -> bool:
    flags = int(number(annotation.get("/F")))
    return bool(flags & _NOT_ON_SCREEN) or rectangle(annotation.get("/Rect")) is None


def _give_appearances(pdf: Pdf, annotations: list[Dictionary], changes: set[str]) -> None:
    for annotation in annotations:
        if annotation.get("/Subtype") != Name.Widget and appearance(annotation) is None:
            _recast(annotation)
    show_values(pdf, [each for each in annotations if each.get("/Subtype") == Name.Widget])
    marks = [each for each in annotations if each.get("/Subtype") != Name.Widget]
    draw(pdf, [each for each in marks if appearance(each) is None])
    if any(appearance(each) is None for each in marks):
        changes.add("undrawn")


def _recast(mark: Dictionary) -> None:
    """Turn a mark that PDFium does not draw into a like one that it does."""
    kind = mark.get("/Subtype")
    if kind == Name.FreeText:
        mark.Subtype, mark.FT, mark.Ff = Name.Widget, Name.Tx, MULTILINE
        mark.V = str(mark.get("/Contents", ""))
    elif kind in (Name.Line, Name.PolyLine, Name.Polygon):
        points = items(mark.get("/L" if kind == Name.Line else "/Vertices"))
        closing = points[:2] if kind == Name.Polygon else []
        mark.Subtype, mark.InkList = Name.Ink, Array([Array(points + closing)])


def _make_ready(pdf: Pdf, page: Page, annotations: list[Dictionary]) -> None:
    ready = [(each, stream) for each in annotations if (stream := appearance(each)) is not None]
    if not ready:
        return
    for annotation, stream in ready:
        stream.Subtype = Name.Form
        if "/OC" in annotation:
            stream.OC = annotation.OC  # It stays in its layer.
    page.Annots = Array([annotation for annotation, _ in ready])
    # A page that leaves graphics states open, or closes too many, would move what is drawn after.
    counts = Counter(str(each.operator) for each in pikepdf.parse_content_stream(page, "q Q"))
    if unclosed := counts["q"] - counts["Q"]:
        balance = b"\nQ\n" * unclosed or b"\nq\n" * -unclosed
        page.contents_add(pdf.make_stream(balance), prepend=unclosed < 0)


def _keep_links(page: Page, annotations: list[Dictionary]) -> None:
    remove(page.obj, "/Annots")
    links = []
    for annotation in annotations:
        if annotation.get("/Subtype") == Name.Link and not _is_hidden(annotation):
            keep_only(annotation, _LINK)
            annotation.F = _PRINTED
            links.append(annotation)
        else:  # The document's tags may still point at it, and would keep its value in the file.
            keep_only(annotation, frozenset({"/Type"}))
    if links:
        page.Annots = Array(links)
