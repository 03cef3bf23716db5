"""Proof that a certificate is good today, to be stored beside what it has just signed."""

from dataclasses import dataclass
from datetime import datetime

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509 import ocsp

from bca.pki.crls import ISSUING_VALIDITY, build_own_crl
from bca.pki.profiles import Issuer


@dataclass(frozen=True)
class GoodStatus:
    crl: bytes
    # No responder serves this. Once a stored list is out of date, pyHanko cannot tie it to an
    # issuer below the root, and finds the signature valid only by an OCSP answer.
    ocsp: bytes


def build_good_status(
    issuer: Issuer, certificate: x509.Certificate, *, now: datetime
) -> GoodStatus:
    # From the certificate, as the instance's address may have changed since.
    (point,) = certificate.extensions.get_extension_for_class(x509.CRLDistributionPoints).value
    crl = build_own_crl(issuer, point.full_name[0].value, None, now=now)
    builder = ocsp.OCSPResponseBuilder().add_response(
        cert=certificate,
        issuer=issuer.certificate,
        algorithm=hashes.SHA256(),
        cert_status=ocsp.OCSPCertStatus.GOOD,
        this_update=now,
        next_update=now + ISSUING_VALIDITY,
        revocation_time=None,
        revocation_reason=None,
    )
    builder = builder.responder_id(ocsp.OCSPResponderEncoding.HASH, issuer.certificate)
    return GoodStatus(crl, builder.sign(issuer.key, hashes.SHA256()).public_bytes(Encoding.DER))
