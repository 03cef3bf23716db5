"""An upload becomes a PDF that is known to sign, with its proposed key terms."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from voicesig.documents import tasks
from voicesig.documents.docx.office import find_office
from voicesig.documents.errors import (
    DocumentTooLargeError,
    NoConverterError,
    ProtectedDocumentError,
    UnsupportedDocumentError,
)
from voicesig.documents.geometry import PageSize
from voicesig.documents.limits import MAX_BYTES, MAX_PAGES, MIB
from voicesig.documents.terms.proposals import Proposal
from voicesig.documents.worker import run_limited

__all__ = ["MAX_BYTES", "MAX_PAGES", "Document", "Proposal", "converts_docx", "take_in"]

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = bytes.fromhex("d0cf11e0a1b11ae1")  # Also the wrapper of an encrypted DOCX.
_HEADER_WITHIN = 1024


@dataclass(frozen=True, slots=True)
class Document:
    pdf: bytes
    pages: tuple[PageSize, ...]
    proposals: tuple[Proposal, ...]  # Best first, beginning with the one title.
    notices: tuple[str, ...]  # What was changed, for the sender.


def converts_docx() -> bool:
    return find_office() is not None


def take_in(data: bytes, *, filename: str, scratch: Path | None = None) -> Document:
    """Take a PDF or a DOCX, told apart by content. `scratch` is a folder for temporary files."""
    _require_size(data, "The file is")
    notices: list[str] = []
    if data.startswith(_ZIP):
        data, notices = _convert(data, scratch)
    elif b"%PDF-" not in data[:_HEADER_WITHIN] or data.startswith(_OLD_OFFICE):
        raise _not_a_document(data)
    pdf, pages, changes = run_limited(tasks.normalise, data, seconds=_allowance(data))
    _require_size(pdf, "Once prepared for signing, the document is", limit=2 * MAX_BYTES)
    seconds = _allowance(pdf, len(pages))
    proposals = run_limited(tasks.propose, pdf, filename, seconds=seconds)
    run_limited(tasks.trial_sign, pdf, seconds=2 * seconds)
    return Document(pdf, pages, proposals, (*notices, *changes))


def _allowance(pdf: bytes, pages: int = 0) -> float:
    """Processor seconds for one step: a small file that takes long is a bomb."""
    return 5 + 3 * len(pdf) / MIB + pages / 25


def _require_size(data: bytes, subject: str, *, limit: int = MAX_BYTES) -> None:
    if len(data) > limit:
        raise DocumentTooLargeError(
            f"{subject} larger than {limit // MIB} MiB. Compress its pictures, or split it."
        )


def _convert(docx: bytes, scratch: Path | None) -> tuple[bytes, list[str]]:
    cleaned, notices = run_limited(tasks.clean_docx, docx, seconds=15)
    if (office := find_office()) is None:
        raise NoConverterError(
            "This server cannot convert Word documents, as LibreOffice is not installed. "
            "Save the document as a PDF, and upload that."
        )
    if scratch:
        scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Made here, so that it is removed even if the worker has to be ended.
    with tempfile.TemporaryDirectory(prefix="sayso-docx-", dir=scratch) as folder:
        pdf = run_limited(tasks.convert_docx, cleaned, office, Path(folder).resolve())
    converted = "The Word document was converted to PDF. Check its layout before you send it."
    return pdf, [converted, *notices]


def _not_a_document(data: bytes) -> UnsupportedDocumentError | ProtectedDocumentError:
    if not data:
        return UnsupportedDocumentError("The file is empty.")
    if not data.startswith(_OLD_OFFICE):
        return UnsupportedDocumentError(
            "The file is neither a PDF nor a Word document (DOCX). Save or print it as a PDF."
        )
    if "EncryptedPackage".encode("utf-16-le") in data:
        return ProtectedDocumentError(
            "The document is protected by a password. Save a copy without one, and upload that."
        )
    return UnsupportedDocumentError(
        "The file is in an old Office format, such as DOC. Save it as a DOCX or a PDF."
    )
