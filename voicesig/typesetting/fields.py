"""Empty signature fields in a PDF's form (ISO 32000, 12.7)."""

from pikepdf import Array, Dictionary, Name, Object, Pdf

from voicesig.documents.geometry import Box
from voicesig.typesetting import brand
from voicesig.typesetting.canvas import rgb
from voicesig.typesetting.characters import made_visible
from voicesig.typesetting.errors import BadFieldError, CannotFreezeError
from voicesig.typesetting.placement import Frame

_PRINTED = 4


class Form:
    """The document's own form, or a new one."""

    def __init__(self, pdf: Pdf) -> None:
        self._pdf = pdf
        form = pdf.Root.get("/AcroForm")
        # As objects of their own, these are all that a later signature has to write again.
        form = pdf.Root.AcroForm = self._indirect(
            form if isinstance(form, Dictionary) else Dictionary()
        )
        self._fields = form.Fields = pdf.make_indirect(Array(_items(form.get("/Fields"))))
        self._names = {str(field.get("/T")) for field in _dictionaries(self._fields)}
        _require_sound_and_unsigned(_dictionaries(self._fields))

    def add_signature_field(self, page: Dictionary, box: Box, *, field: str, signer: str) -> None:
        if field in self._names:
            raise BadFieldError(f"The document already has a field named {field}.")
        self._names.add(field)
        frame = Frame.of(page)
        left, bottom, right, top = rectangle = frame.rectangle(box)
        widget = self._pdf.make_indirect(
            Dictionary(
                Type=Name.Annot,
                Subtype=Name.Widget,
                FT=Name.Sig,
                T=field,
                TU=f"Signature of {made_visible(signer)}",
                F=_PRINTED,
                P=page,
                Rect=rectangle,
                MK=Dictionary(R=frame.rotation),
                AP=Dictionary(N=self._outline(right - left, top - bottom, frame)),
            )
        )
        self._fields.append(widget)
        # A new array, because pages may share one.
        page.Annots = Array([*map(self._indirect, _dictionaries(page.get("/Annots"))), widget])

    def _outline(self, width: float, height: float, frame: Frame) -> Object:
        """What the field shows until it is signed."""
        point = 1 / frame.points_per_unit
        pen = f"{rgb(brand.EDGE)} RG {0.6 * point:f} w [{2 * point:f}] 0 d"
        path = f"{point / 2:f} {point / 2:f} {width - point:f} {height - point:f} re S"
        return self._pdf.make_stream(
            f"{pen} {path}".encode(),
            Type=Name.XObject,
            Subtype=Name.Form,
            BBox=[0, 0, width, height],
            Resources=Dictionary(),
        )

    def _indirect(self, value: Dictionary) -> Object:
        return value if value.is_indirect else self._pdf.make_indirect(value)


def _require_sound_and_unsigned(fields: list[Dictionary]) -> None:
    seen: set[tuple[int, int]] = set()
    while fields:
        field = fields.pop()
        if isinstance(value := field.get("/V"), Dictionary) and "/ByteRange" in value:
            raise CannotFreezeError("The PDF is already signed, and new fields would break that.")
        if kids := _dictionaries(field.get("/Kids")):
            # pikepdf never finishes saving some forms that contain themselves.
            parents = {part.objgen for part in (field, field.Kids) if part.is_indirect}
            if parents & seen:
                raise CannotFreezeError("The PDF is damaged: its form holds a field twice.")
            seen |= parents
            fields += kids


def _items(value: Object | None) -> list[Object]:
    return list(value) if isinstance(value, Array) else []


def _dictionaries(value: Object | None) -> list[Dictionary]:
    return [item for item in _items(value) if isinstance(item, Dictionary)]
