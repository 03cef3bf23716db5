"""Sees to it that each form field's appearance shows its value, before it becomes permanent."""

import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from pikepdf import Dictionary, Name, Pdf, Stream, String

from voicesig.documents.pdf.appearances import appearance, draw, shown_texts
from voicesig.documents.pdf.lettering import write_values
from voicesig.documents.pdf.objects import dictionary, inherited, is_true, items, number, remove

_PASSWORD = 1 << 13
_PUSH_BUTTON = 1 << 16
_DROP_DOWN = 1 << 17


def show_values(pdf: Pdf, widgets: Sequence[Dictionary]) -> None:
    outdated = is_true(dictionary(pdf.Root.get("/AcroForm")).get("/NeedAppearances"))
    for widget in widgets:
        _show_tick(widget)
    texts = [widget for widget in widgets if _is_text(widget)]
    # Unless the file says that it is outdated, an appearance stands: it may be the value formatted.
    wrong = [
        (widget, value)
        for widget, shown in zip(texts, shown_texts(pdf, texts), strict=True)
        if not _shows(shown, value := _value(widget)) and (outdated or not shown.strip())
    ]
    for widget, _ in wrong:
        remove(widget, "/AP")
    for widget in texts:
        widget.FT, widget.V = Name.Tx, ""  # PDFium is to draw only their frames.
    draw(pdf, [widget for widget in widgets if "/AP" not in widget])
    write_values(pdf, [(widget, value) for widget, value in wrong if value.strip()])


def _flags(widget: Dictionary) -> int:
    return int(number(inherited(widget, "/Ff")))


def _is_text(widget: Dictionary) -> bool:
    if inherited(widget, "/FT") == Name.Ch:
        return bool(_flags(widget) & _DROP_DOWN)
    return inherited(widget, "/FT") == Name.Tx and not _flags(widget) & _PASSWORD


def _value(widget: Dictionary) -> str:
    value = inherited(widget, "/V")
    if isinstance(value, Stream):
        value = String(value.read_bytes())
    value = next(iter(items(value)), value)
    if not isinstance(value, String):  # Some programs fill in a number or a name.
        return str(value).removeprefix("/") if isinstance(value, int | Decimal | Name) else ""
    pairs = [pair for pair in map(items, items(inherited(widget, "/Opt"))) if len(pair) == 2]
    return next((str(label) for code, label in pairs if code == value), str(value))


def _shows(shown: str, value: str) -> bool:
    """Order is left aside, as right-to-left text is drawn in reverse."""
    # PDFium reports a hyphen at the end of a line as U+FFFE.
    first, second = (
        sorted("".join(unicodedata.normalize("NFKD", text).replace("\ufffe", "-").split()))
        for text in (shown, value)
    )
    return first == second


def _show_tick(widget: Dictionary) -> None:
    """Programs that fill forms often set a box's value and forget its state."""
    if inherited(widget, "/FT") != Name.Btn or _flags(widget) & _PUSH_BUTTON:
        return
    value = inherited(widget, "/V")
    if isinstance(value, String) and str(value):
        value = Name(f"/{str(value).removeprefix('/')}")
    if not isinstance(value, Name) or value == Name.Off:
        return
    states = dictionary(dictionary(widget.get("/AP")).get("/N"))
    if value in states:
        widget.AS = value
        if appearance(widget) is not None:
            return
    if value in states or ("/AP" not in widget and "/T" in widget):
        remove(widget, "/AP")
        widget.V = widget.AS = Name.Yes  # The state that PDFium draws a tick for.
