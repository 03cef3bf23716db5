"""B-LTA: everything needed to validate goes into the file, under a document timestamp."""

import secrets
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from io import BytesIO

from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.signers.pdf_byterange import DocumentTimestamp

from voicesig.pades.changes import is_timestamp
from voicesig.pades.errors import TimestampUnavailableError, UnsignableError
from voicesig.pades.gathering import MAX_TOKEN_BYTES, Gatherer
from voicesig.pades.increments import open_for_appending, refusing_bad_pdfs, reserve
from voicesig.pades.own_output import require_all_stand, require_good_ending
from voicesig.pades.revocation import RevocationData
from voicesig.pades.signatures import document_timestamp
from voicesig.pades.store import add_to_store
from voicesig.pades.trust import Trust
from voicesig.pades.validation import signatures_in, unsigned_fields, with_store

_RENEWED_AFTER = timedelta(days=1)
_TOKEN_VARIATION_BYTES = 256


def archive(pdf: bytes, trust: Trust) -> bytes:
    """Finish a document that everyone has signed, checking all its signatures once more.

    Each signature already brought its own timestamp, so another is added only if the last is old.
    """
    gatherer = Gatherer(trust)
    with refusing_bad_pdfs():
        reader = PdfFileReader(BytesIO(pdf))
        embedded = signatures_in(reader)
        if not embedded or unsigned_fields(reader):
            raise UnsignableError("Not everyone has signed the document yet.")
        judge = replace(gatherer.judge, revocation=RevocationData(trust.crls))
        require_all_stand(embedded, with_store(judge, reader))
        if not is_timestamp(embedded[-1]):
            raise UnsignableError("The last signature has lost its document timestamp.")
        token = document_timestamp(embedded[-1])
        if datetime.now(UTC) - token.time < _RENEWED_AFTER:
            return pdf
        gatherer.add_timestamper(token)
    return protect(pdf, gatherer)


def protect(pdf: bytes, gatherer: Gatherer) -> bytes:
    """Append what has been gathered and a document timestamp, and check the result."""
    with refusing_bad_pdfs():
        for _ in range(3):
            if appended := _try_revision(pdf, gatherer):
                protected = pdf + appended
                require_good_ending(protected, gatherer.trust)
                return protected
    raise TimestampUnavailableError("The timestamp authority keeps changing its certificate.")


def _try_revision(pdf: bytes, gatherer: Gatherer) -> bytes | None:
    """Return None if the token needs more room or more certificates than the revision has."""
    writer, stored = open_for_appending(pdf), len(gatherer.certificates)
    add_to_store(writer, gatherer.certificates, gatherer.judge.revocation)
    room = (gatherer.longest_token or MAX_TOKEN_BYTES) + _TOKEN_VARIATION_BYTES
    increment = reserve(writer, f"Timestamp-{secrets.token_hex(8)}", DocumentTimestamp(2 * room))
    token = gatherer.timestamp(increment.sha256)
    fits = len(token) <= room and len(gatherer.certificates) == stored
    return increment.filled(token) if fits else None
