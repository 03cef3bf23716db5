"""Checking what we have just written, from its bytes, before anyone stores it.

These are the checks of `validate`, less pyHanko's walk over every object, which costs more than
signing does. That walk is about the original's structure, and `trial_sign` makes it at upload.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO

from cryptography import x509
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.validation.pdf_embedded import EmbeddedPdfSignature

from voicesig.pades import layout
from voicesig.pades.binding import read_binding
from voicesig.pades.changes import is_timestamp, require_only_signed
from voicesig.pades.errors import BadSignatureError, UnsignableError
from voicesig.pades.judging import Judge
from voicesig.pades.report import Status
from voicesig.pades.revocation import RevocationData
from voicesig.pades.signatures import check_signature, check_timestamp
from voicesig.pades.trust import Trust
from voicesig.pades.validation import signatures_in, with_store


def require_good_ending(pdf: bytes, trust: Trust) -> None:
    """Check the last timestamp, and the signature before it, on what the file itself carries."""
    reader = PdfFileReader(BytesIO(pdf))
    embedded = signatures_in(reader)
    judge = with_store(Judge(trust.roots, (), RevocationData(), datetime.now(UTC)), reader)
    *_, previous, last = embedded
    layout.require_no_gaps(reader, embedded)
    require_only_signed(last)
    check_timestamp(last, judge)
    if is_timestamp(previous):
        return
    report = check_signature(previous, judge)
    if report.status is not Status.VALID:
        raise BadSignatureError(" ".join(report.reasons))
    if report.binding:
        people = (each for each in embedded if not is_timestamp(each))
        bindings = [read_binding(each.signer_info["signed_attrs"]) for each in people]
        layout.require_original(pdf, embedded[0], bindings)
        require_only_signed(previous)


def standing_signers(
    embedded: Sequence[EmbeddedPdfSignature], judge: Judge
) -> list[x509.Certificate]:
    """Check every signature again, as a compromise may have come to light since it was made."""
    layout.require_no_gaps(embedded[0].reader, embedded)
    reports = [check_signature(each, judge) for each in embedded if not is_timestamp(each)]
    for report in reports:
        if reasons := " ".join(report.reasons):
            raise UnsignableError(f"The signature in {report.field} does not stand. {reasons}")
    return [report.certificate for report in reports if report.certificate]
