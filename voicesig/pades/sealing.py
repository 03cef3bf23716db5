"""The instance's own signature on an audit certificate."""

from datetime import UTC, datetime

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec

from bca.pki import cms
from bca.pki.profiles import COMMON_NAMES, Role
from voicesig.pades.binding import audited_attribute
from voicesig.pades.increments import open_for_appending, refusing_bad_pdfs, reserve
from voicesig.pades.prepared import Prepared
from voicesig.pades.signing import append_signature, signature_placeholder
from voicesig.pades.trust import Trust


def seal_certificate(audit_pdf: bytes, *, document_sha256: str, trust: Trust) -> bytes:
    """Sign to B-LTA, naming the final PDF that the audit certificate is about."""
    placeholder = signature_placeholder(COMMON_NAMES[Role.AUDIT_SEAL], datetime.now(UTC))
    with refusing_bad_pdfs():
        increment = reserve(open_for_appending(audit_pdf), "Seal", placeholder)
    key, chain = trust.seal()
    audited = audited_attribute(document_sha256)
    to_sign = cms.attributes_to_sign("data", increment.sha256, chain[0], audited)
    signature = key.sign(to_sign, ec.ECDSA(hashes.SHA256()))
    prepared = Prepared(to_sign, chain, increment)
    return append_signature(audit_pdf, prepared, signature, trust)
