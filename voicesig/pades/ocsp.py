"""Asking about a certificate by OCSP (RFC 6960), and reading the answer."""

from datetime import timedelta

from asn1crypto import ocsp as asn1_ocsp
from asn1crypto.keys import PublicKeyInfo
from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from cryptography.x509 import ocsp
from cryptography.x509.oid import AuthorityInformationAccessOID, ExtendedKeyUsageOID
from pyhanko_certvalidator.sig_validate import DefaultSignatureValidator

from voicesig.pades.paths import find_path
from voicesig.pades.standing import Standing


def responder_urls(certificate: x509.Certificate) -> list[str]:
    return [
        str(description.access_location.value)
        for extension in certificate.extensions
        if isinstance(extension.value, x509.AuthorityInformationAccess)
        for description in extension.value
        if description.access_method == AuthorityInformationAccessOID.OCSP
    ]


def question(certificate: x509.Certificate, issuer: x509.Certificate) -> bytes:
    # The hash only names the issuer, and SHA-1 is the one that every responder knows (RFC 5019).
    return _request(certificate, issuer, hashes.SHA1()).public_bytes(Encoding.DER)  # noqa: S303


def read_answer(
    der: bytes, certificate: x509.Certificate, issuer: x509.Certificate
) -> Standing | None:
    answer = ocsp.load_der_ocsp_response(der)
    for single in answer.responses:
        asked = _request(certificate, issuer, single.hash_algorithm)
        if (
            (single.serial_number, single.issuer_key_hash)
            == (asked.serial_number, asked.issuer_key_hash)
            and single.certificate_status is not ocsp.OCSPCertStatus.UNKNOWN
            and _is_from(issuer, answer)
        ):
            issued_at = single.this_update_utc
            good_until = single.next_update_utc or issued_at + timedelta(hours=1)
            return Standing(
                issued_at, good_until, single.revocation_time_utc, single.revocation_reason
            )
    return None


def _request(
    certificate: x509.Certificate, issuer: x509.Certificate, algorithm: hashes.HashAlgorithm
) -> ocsp.OCSPRequest:
    return ocsp.OCSPRequestBuilder().add_certificate(certificate, issuer, algorithm).build()


def _is_from(issuer: x509.Certificate, answer: ocsp.OCSPResponse) -> bool:
    """Whether the issuer signed the answer, or a responder that the issuer certified for that."""
    purpose, at = ExtendedKeyUsageOID.OCSP_SIGNING, answer.produced_at_utc
    delegates = [
        each
        for each in answer.certificates
        if find_path(each, [], roots=[issuer], purpose=purpose, at=at)
    ]
    return any(_is_signed_by(signer, answer) for signer in (issuer, *delegates))


def _is_signed_by(signer: x509.Certificate, answer: ocsp.OCSPResponse) -> bool:
    key = signer.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    basic = asn1_ocsp.OCSPResponse.load(answer.public_bytes(Encoding.DER)).basic_ocsp_response
    try:
        DefaultSignatureValidator().validate_signature(
            answer.signature,
            answer.tbs_response_bytes,
            PublicKeyInfo.load(key),
            basic["signature_algorithm"],
        )
    except (InvalidSignature, NotImplementedError):
        return False
    return True
