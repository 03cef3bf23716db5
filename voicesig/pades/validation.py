"""Validating a signed PDF offline. Every certificate is judged as of its timestamp."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from io import BytesIO

from cryptography import x509
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.fields import enumerate_sig_fields
from pyhanko.sign.validation.pdf_embedded import EmbeddedPdfSignature

from voicesig.pades import layout
from voicesig.pades.binding import bears_sayso_signature
from voicesig.pades.changes import is_timestamp, require_only_signed
from voicesig.pades.findings import FindingError, IndeterminateError, InvalidError
from voicesig.pades.judging import Judge
from voicesig.pades.report import PdfReport, SignatureReport, Status
from voicesig.pades.revocation import RevocationData
from voicesig.pades.signatures import check_signature, check_timestamp
from voicesig.pades.store import read_store

MAX_SIGNATURES = 100  # With document timestamps. Each costs a hash of the file.

# The report says what is wrong. Without this, pyHanko would also print it on a terminal.
logging.getLogger("pyhanko").addHandler(logging.NullHandler())


def validate(
    pdf: bytes, *, roots: Sequence[x509.Certificate], crls: Sequence[bytes] = (), now: datetime
) -> PdfReport:
    """Report on any bytes at all. `crls` adds to the revocation lists that the file carries."""
    try:
        return _validate(pdf, Judge(roots, (), RevocationData(tuple(crls)), now))
    except FindingError as finding:
        return PdfReport(finding.status, (str(finding),))
    except MemoryError:
        return PdfReport(Status.INDETERMINATE, ("The file needs too much memory to be checked.",))
    except Exception:  # The parsers raise every kind of error on a damaged file.
        if bears_sayso_signature(pdf):
            return PdfReport(Status.INVALID, ("The file was damaged after it was signed.",))
        return PdfReport(Status.INDETERMINATE, ("The file is not a PDF that can be read.",))


def signatures_in(reader: PdfFileReader) -> list[EmbeddedPdfSignature]:
    """Return the signatures and document timestamps, oldest first."""
    fields = list(enumerate_sig_fields(reader, filled_status=True))
    if len(fields) > MAX_SIGNATURES:
        raise IndeterminateError(f"The file has more than {MAX_SIGNATURES} signatures.")
    embedded = (EmbeddedPdfSignature(reader, field, name) for name, _, field in fields)
    return sorted(embedded, key=lambda each: each.signed_revision)


def unsigned_fields(reader: PdfFileReader) -> tuple[str, ...]:
    return tuple(str(name) for name, _, _ in enumerate_sig_fields(reader, filled_status=False))


def with_store(judge: Judge, reader: PdfFileReader) -> Judge:
    certificates, revocation = read_store(reader)
    certificates += judge.certificates
    return replace(judge, certificates=certificates, revocation=judge.revocation | revocation)


def _validate(pdf: bytes, judge: Judge) -> PdfReport:
    reader = PdfFileReader(BytesIO(pdf))
    if reader.encrypted:
        raise ValueError("Sayso signs no encrypted file.")
    embedded, unsigned = signatures_in(reader), unsigned_fields(reader)
    judge = with_store(judge, reader)
    signatures = [check_signature(each, judge) for each in embedded if not is_timestamp(each)]
    findings: list[FindingError] = []
    archived_at = None

    def attempt(check: Callable[[], datetime | None]) -> datetime | None:
        try:
            return check()
        except FindingError as finding:
            findings.append(finding)
            return None

    if any(each.binding or each.audited_sha256 for each in signatures):
        attempt(lambda: _check_layout(pdf, embedded, signatures))
        for timestamp in filter(is_timestamp, embedded):
            time = attempt(partial(check_timestamp, timestamp, judge))
            archived_at = time if timestamp is embedded[-1] and not unsigned else None
    elif bears_sayso_signature(pdf):
        findings.append(InvalidError("A signature was damaged or taken out of the document."))
    elif not signatures:
        findings.append(IndeterminateError("The document has no signatures."))
    if any(isinstance(finding, InvalidError) for finding in findings):
        signatures = [_overrule(signature) for signature in signatures]
    elif unsigned and signatures:
        findings.append(IndeterminateError("Not everyone has signed the document yet."))

    statuses = {each.status for each in findings} | {each.status for each in signatures}
    order = (Status.INVALID, Status.INDETERMINATE, Status.VALID)
    reasons = tuple(dict.fromkeys(map(str, findings)))
    return PdfReport(min(statuses, key=order.index), reasons, (*signatures,), unsigned, archived_at)


def _check_layout(
    pdf: bytes, embedded: Sequence[EmbeddedPdfSignature], signatures: Sequence[SignatureReport]
) -> None:
    first, reader = embedded[0], embedded[0].reader
    layout.require_no_gaps(reader, embedded)
    layout.require_plain_container(pdf, embedded[-1])
    if len(signatures) == 1 and signatures[0].audited_sha256 and not is_timestamp(first):
        # An audit certificate has no original: it is whatever its seal covers.
        since, additions = first.signed_revision, embedded[1:]
    else:
        layout.require_original(pdf, first, [signature.binding for signature in signatures])
        since, additions = first.signed_revision - 1, embedded
    for addition in additions:
        require_only_signed(addition)
    layout.require_no_side_effects(reader, since=since)
    if not is_timestamp(embedded[-1]):
        raise IndeterminateError("The file was cut short: its last timestamp is missing.")


def _overrule(signature: SignatureReport) -> SignatureReport:
    """Nobody may be shown as having signed a file that was changed."""
    if signature.status is Status.INVALID:
        return signature
    return replace(signature, status=Status.INVALID, reasons=("This is not the file as signed.",))
