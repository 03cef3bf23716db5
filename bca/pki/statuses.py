"""Proof that a certificate is good at this moment, to be stored beside what it has just signed."""

from datetime import datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509 import ocsp

from bca.pki.profiles import Issuer

_VALIDITY = timedelta(minutes=10)


def build_good_status(issuer: Issuer, certificate: x509.Certificate, *, now: datetime) -> bytes:
    """Return an OCSP answer, which no responder serves.

    Once a stored list is out of date, pyHanko finds a signature valid only by such an answer.
    """
    builder = ocsp.OCSPResponseBuilder().add_response(
        cert=certificate,
        issuer=issuer.certificate,
        algorithm=hashes.SHA256(),
        cert_status=ocsp.OCSPCertStatus.GOOD,
        this_update=now,
        next_update=now + _VALIDITY,
        revocation_time=None,
        revocation_reason=None,
    )
    builder = builder.responder_id(ocsp.OCSPResponderEncoding.HASH, issuer.certificate)
    return builder.sign(issuer.key, hashes.SHA256()).public_bytes(Encoding.DER)
