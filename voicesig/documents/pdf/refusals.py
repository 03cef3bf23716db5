"""Sound PDFs that Sayso could take only by destroying or hiding something."""

from collections.abc import Iterator

from pikepdf import Dictionary, Name, Pdf

from voicesig.documents.errors import AlreadySignedError, UnfixableContentError
from voicesig.documents.pdf.objects import dictionaries, dictionary, inherited, is_true

_INSTEAD = (
    "Upload the version from before that, or print it to a new PDF and keep this file as the "
    "proof of it."
)


def require_unsigned(pdf: Pdf) -> None:
    if "/DocMDP" in dictionary(pdf.Root.get("/Perms")):
        raise AlreadySignedError(
            "The PDF is certified by its author, and Sayso would break the certification. "
            f"{_INSTEAD}"
        )
    values = [dictionary(inherited(field, "/V")) for field in _fields(pdf)]
    if signatures := [value for value in values if "/ByteRange" in value or "/Contents" in value]:
        only_stamps = all(each.get("/Type") == Name.DocTimeStamp for each in signatures)
        what = "a document timestamp" if only_stamps else "a digital signature"
        raise AlreadySignedError(f"The PDF already has {what}, which Sayso would break. {_INSTEAD}")


def require_content_on_pages(pdf: Pdf) -> None:
    form = dictionary(pdf.Root.get("/AcroForm"))
    if is_true(pdf.Root.get("/NeedsRendering")) or ("/XFA" in form and not list(_fields(pdf))):
        raise UnfixableContentError(
            "The PDF is a dynamic XFA form: its pages exist only while Adobe Reader draws them. "
            "Fill it in there, print it to a new PDF, and upload that."
        )
    if "/Collection" in pdf.Root:
        raise UnfixableContentError(
            "The PDF is a portfolio, which holds other files behind a cover page. "
            "Upload the document that is to be signed on its own."
        )
    for page_number, page in enumerate(pdf.pages, 1):
        if any(each.get("/Subtype") == Name.Redact for each in dictionaries(page.get("/Annots"))):
            raise UnfixableContentError(
                f"Page {page_number} is marked for redaction, but the text is still there. "
                "Apply or remove the redactions, and upload it again."
            )


def _fields(pdf: Pdf) -> Iterator[Dictionary]:
    """Those in the form, and those that only a page lists."""
    waiting = dictionaries(dictionary(pdf.Root.get("/AcroForm")).get("/Fields"))
    for page in pdf.pages:
        waiting += [
            a for a in dictionaries(page.get("/Annots")) if a.get("/Subtype") == Name.Widget
        ]
    seen = set()
    while waiting:
        field = waiting.pop()
        if not field.is_indirect or field.objgen not in seen:
            seen.add(field.objgen)
            waiting += dictionaries(field.get("/Kids"))
            yield field
