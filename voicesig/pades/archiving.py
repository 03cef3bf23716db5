"""B-LTA: everything needed to validate goes into the file, under a document timestamp."""

import secrets

from asn1crypto import cms
from pyhanko.sign.signers.pdf_byterange import DocumentTimestamp

from voicesig.pades.changes import is_timestamp
from voicesig.pades.containers import open_token
from voicesig.pades.errors import TimestampUnavailableError, UnsignableError
from voicesig.pades.increments import (
    MAX_TOKEN_BYTES,
    open_for_appending,
    refusing_bad_pdfs,
    reserve,
)
from voicesig.pades.own_output import OwnOutput
from voicesig.pades.signatures import timestamp_of
from voicesig.pades.store import add_to_store
from voicesig.pades.trust import Trust
from voicesig.pades.validation import signatures_in, unsigned_fields


def archive(pdf: bytes, trust: Trust) -> bytes:
    """Finish a document that everyone has signed. Archiving it again renews its protection."""
    output = OwnOutput(trust)
    with refusing_bad_pdfs():
        # A token from a certificate not seen before needs revocation data, and so a second pass.
        for _ in range(3):
            if appended := _archive_revision(pdf, output):
                archived = pdf + appended
                output.require_good_archive(archived)
                return archived
    raise TimestampUnavailableError("The timestamp authority keeps changing its certificate.")


def _archive_revision(pdf: bytes, output: OwnOutput) -> bytes | None:
    writer = open_for_appending(pdf)
    embedded = signatures_in(writer.prev)
    if not embedded or unsigned_fields(writer.prev):
        raise UnsignableError("Not everyone has signed the document yet.")
    for each in embedded:
        if is_timestamp(each):
            token = open_token(cms.ContentInfo.load(each.pkcs7_content), each.compute_digest)
        else:
            token = timestamp_of(each)
        output.learn_about(token)
    paths = list(output.timestamper_paths.values())
    certificates = [output.trust.root, *output.trust.chain, *(c for path in paths for c in path)]
    add_to_store(writer, certificates, output.judge.revocation)
    placeholder = DocumentTimestamp(bytes_reserved=2 * MAX_TOKEN_BYTES)
    increment = reserve(writer, f"Timestamp-{secrets.token_hex(8)}", placeholder)
    appended = increment.filled(output.timestamp(increment.sha256))
    return appended if len(output.timestamper_paths) == len(paths) else None
