"""B-LTA: everything needed to validate goes into the file, under a document timestamp."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from io import BytesIO

from cryptography import x509
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.signers.pdf_byterange import DocumentTimestamp

from voicesig.pades.changes import is_timestamp
from voicesig.pades.errors import TimestampUnavailableError, UnsignableError
from voicesig.pades.gathering import MAX_TOKEN_BYTES, Gatherer
from voicesig.pades.increments import open_for_appending, refusing_bad_pdfs, reserve
from voicesig.pades.own_output import require_good_ending, standing_signers
from voicesig.pades.revocation import RevocationData
from voicesig.pades.signatures import document_timestamp
from voicesig.pades.store import add_to_store, read_store
from voicesig.pades.trust import Trust
from voicesig.pades.validation import signatures_in, unsigned_fields, with_store

_RENEWED_AFTER = timedelta(days=1)
_TOKEN_VARIATION_BYTES = 256


def archive(pdf: bytes, trust: Trust) -> bytes:
    """Finish a document that everyone has signed, checking all its signatures once more.

    Each signature brought its own timestamp, so another is added only if there is cause.
    """
    gatherer = Gatherer(trust)
    with refusing_bad_pdfs():
        reader = PdfFileReader(BytesIO(pdf))
        embedded = signatures_in(reader)
        if not embedded or unsigned_fields(reader):
            raise UnsignableError("Not everyone has signed the document yet.")
        judge = replace(gatherer.judge, revocation=RevocationData(trust.crls))
        signers = standing_signers(embedded, with_store(judge, reader))
        if not is_timestamp(embedded[-1]):
            raise UnsignableError("The last signature has lost its document timestamp.")
        token = document_timestamp(embedded[-1])
        unspanned = _unspanned_revocations(signers, trust, read_store(reader)[1])
        for issuer, moment in unspanned.items():
            gatherer.add_list_since(issuer, moment)
        if not unspanned and datetime.now(UTC) - token.time < _RENEWED_AFTER:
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


def _unspanned_revocations(
    signers: Sequence[x509.Certificate], trust: Trust, stored: RevocationData
) -> dict[x509.Certificate, datetime]:
    """A later signer's list may show that an earlier signer's certificate has since ended.

    AdES validators then judge the earlier one as of that moment, and need a list in force then.
    Return the earliest such moment for each issuer.
    """
    moments: dict[x509.Certificate, datetime] = {}
    for signer in signers:
        issuer = trust.issuer_of(signer)
        known = list(stored.about(signer, issuer))
        for moment in (standing.revoked_at for standing in known if standing.revoked_at):
            if not any(each.issued_at <= moment <= each.good_until for each in known):
                moments[issuer] = min(moment, moments.get(issuer, moment))
    return moments


def _try_revision(pdf: bytes, gatherer: Gatherer) -> bytes | None:
    """Return None if the token needs more room or more certificates than the revision has."""
    writer, stored = open_for_appending(pdf), len(gatherer.certificates)
    add_to_store(writer, gatherer.certificates, gatherer.judge.revocation)
    room = (gatherer.longest_token or MAX_TOKEN_BYTES) + _TOKEN_VARIATION_BYTES
    increment = reserve(writer, f"Timestamp-{secrets.token_hex(8)}", DocumentTimestamp(2 * room))
    token = gatherer.timestamp(increment.sha256)
    fits = len(token) <= room and len(gatherer.certificates) == stored
    return increment.filled(token) if fits else None
