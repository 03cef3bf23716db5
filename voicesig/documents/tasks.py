"""The steps of intake that run in a worker. Parsers load there, and not in the caller."""

from pathlib import Path

from voicesig.documents.geometry import PageSize
from voicesig.documents.terms.proposals import Proposal


def clean_docx(data: bytes) -> tuple[bytes, list[str]]:
    from voicesig.documents.docx import package

    return package.clean(data)


def convert_docx(cleaned: bytes, program: str, folder: Path) -> bytes:
    from voicesig.documents.docx import office

    return office.convert(cleaned, program, folder)


def normalise(data: bytes) -> tuple[bytes, tuple[PageSize, ...], list[str]]:
    from voicesig.documents.pdf import normalising

    return normalising.normalise(data)


def propose(pdf: bytes, filename: str) -> tuple[Proposal, ...]:
    from voicesig.documents.terms import choosing

    return choosing.propose(pdf, filename)


def trial_sign(pdf: bytes) -> None:
    from voicesig import pades

    pades.trial_sign(pdf)
