"""What one revision may change: a signature fills its field, and a timestamp adds an unseen one.

pyHanko's own analysis also lets a revision fill in forms, add visible fields and edit metadata,
and it reads every object in the file. This reads only those that the revision wrote.
"""

from typing import Any

from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.validation.pdf_embedded import EmbeddedPdfSignature

from voicesig.pades.findings import InvalidError

_UNSEEN_FIELD_KEYS = {"/FT", "/T", "/TU", "/V", "/Type", "/Subtype", "/F", "/Rect", "/P"}


def is_timestamp(embedded: EmbeddedPdfSignature) -> bool:
    return bool(embedded.sig_object_type == "/DocTimeStamp")


def require_only_signed(embedded: EmbeddedPdfSignature) -> None:
    """Require that the revision that holds this signature or timestamp changes nothing else."""
    revision = _Revision(embedded.reader, embedded.signed_revision)
    field = embedded.sig_field.container_ref
    if not isinstance(field, generic.Reference):
        raise InvalidError("A signature's field is not an object of its own.")
    if is_timestamp(embedded):
        revision.compare_catalogs(added_field=field)
        revision.compare_page(added_field=field)
    else:
        revision.compare_catalogs(added_field=None)
        revision.compare_field(field)
    revision.require_all_explained()


class _Revision:
    def __init__(self, reader: PdfFileReader, number: int) -> None:
        self.old = reader.get_historical_resolver(number - 1)
        self.new = reader.get_historical_resolver(number)
        self.written = reader.xrefs.get_xref_data(number)
        sizes = (reader.xrefs.get_xref_container_info(each).size for each in range(number))
        self.first_new_object = max(sizes)
        self.explained: set[generic.Reference] = set()

    def compare_catalogs(self, added_field: generic.Reference | None) -> None:
        old_trailer, new_trailer = self.old.trailer_view, self.new.trailer_view
        for key in ("/Root", "/Info", "/Encrypt"):
            _require(_raw(old_trailer, key) == _raw(new_trailer, key))
        old, new = self._descend(old_trailer, new_trailer, "/Root")
        _require_alike(old, new, but={"/AcroForm", "/DSS", "/Extensions", "/Version"})
        _require(_raw(new, "/Version") in (_raw(old, "/Version"), "/1.7"))
        _require_alike(*self._descend(old, new, "/Extensions"), but={"/ESIC"})
        old_form, new_form = self._descend(old, new, "/AcroForm")
        _require_alike(old_form, new_form, but={"/Fields", "/SigFlags", "/NeedAppearances"})
        _require("/NeedAppearances" not in new_form)
        _require_appended(*self._descend(old_form, new_form, "/Fields"), added_field)

    def compare_field(self, field: generic.Reference) -> None:
        _require(field.idnum < self.first_new_object)
        self.explained.add(field)
        old, new = self.old(field), self.new(field)
        _require("/V" not in old)
        _require_alike(old, new, but={"/V", "/AP"})

    def compare_page(self, added_field: generic.Reference) -> None:
        field = self.new(added_field)
        _require(set(field) <= _UNSEEN_FIELD_KEYS and not any(field["/Rect"]))
        page = field.raw_get("/P").reference
        self.explained.add(page)
        old, new = self.old(page), self.new(page)
        _require_alike(old, new, but={"/Annots"})
        _require_appended(*self._descend(old, new, "/Annots"), added_field)

    def require_all_explained(self) -> None:
        _require(self.written.hybrid is None and set(self.written.freed) <= {0})
        unexplained = self.new.explicit_refs_in_revision() - self.explained
        _require(all(reference.idnum >= self.first_new_object for reference in unexplained))

    def _descend(self, old: Any, new: Any, key: str) -> tuple[Any, Any]:
        """Return both values, for the caller to compare. Their object may then be rewritten."""
        raw = _raw(old, key)
        if isinstance(raw, generic.IndirectObject) and raw == _raw(new, key):
            self.explained.add(raw.reference)
        return _resolved(old, key), _resolved(new, key)


def _raw(dictionary: Any, key: str) -> Any:
    return dict.get(dictionary, key)  # As written: a reference is not followed.


def _resolved(dictionary: Any, key: str) -> Any:
    raw = _raw(dictionary, key)
    return {} if raw is None else raw.get_object()


def _require_alike(old: Any, new: Any, *, but: set[str]) -> None:
    _require(not isinstance(old, generic.StreamObject | list))
    _require(not isinstance(new, generic.StreamObject | list))
    _require(all(_raw(old, key) == _raw(new, key) for key in {*old, *new} - but))


def _require_appended(old: Any, new: Any, added: generic.Reference | None) -> None:
    tail = [generic.IndirectObject(added.idnum, added.generation, None)] if added else []
    _require(list(new) == [*old, *tail])


def _require(condition: bool) -> None:
    if not condition:
        raise InvalidError(
            "The document was changed after it was sent for signing, by more than a signature."
        )
