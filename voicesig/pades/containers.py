"""Reading CMS signed data, and checking that it is intact. Whom to trust is decided elsewhere."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from asn1crypto import cms
from cryptography import x509
from pyhanko.sign.general import extract_certificate_info, extract_signer_info
from pyhanko.sign.validation.generic_cms import get_signing_cert_attr, validate_sig_integrity

from voicesig.pades.findings import IndeterminateError, InvalidError

Digest = Callable[[str], bytes]  # The hash of what was signed, by the algorithm's name.

_STRONG_HASHES = ("sha256", "sha384", "sha512")


@dataclass(frozen=True)
class Signed:
    certificate: x509.Certificate
    others: tuple[x509.Certificate, ...]  # Whatever else the container holds.


@dataclass(frozen=True)
class Token(Signed):
    time: datetime
    nonce: int | None


def digest_of(data: bytes) -> Digest:
    return lambda algorithm: hashlib.new(algorithm, data).digest()


def open_signature(signed_data: cms.SignedData, digest: Digest) -> Signed:
    return _open(signed_data, "data", digest)


def open_token(token: cms.ContentInfo, digest: Digest) -> Token:
    """Read an RFC 3161 token, which must be about the data whose hash `digest` gives."""
    signed_data = token["content"]
    content = signed_data["encap_content_info"]["content"]
    signed = _open(signed_data, "tst_info", digest_of(bytes(content)))
    if get_signing_cert_attr(signed_data["signer_infos"][0]["signed_attrs"]) is None:
        raise InvalidError("The timestamp does not name the certificate that made it.")
    info = content.parsed
    imprint = info["message_imprint"]
    if imprint["hashed_message"].native != digest(_strong(imprint["hash_algorithm"])):
        raise InvalidError("The timestamp was made for other bytes than these.")
    time = info["gen_time"].native
    if time.tzinfo is None:
        raise InvalidError("The timestamp has no time zone.")
    return Token(signed.certificate, signed.others, time, info["nonce"].native)


def _open(signed_data: cms.SignedData, content_type: str, digest: Digest) -> Signed:
    signer, certificates = extract_signer_info(signed_data), extract_certificate_info(signed_data)
    algorithm = _strong(signer["digest_algorithm"])
    is_intact, is_genuine = validate_sig_integrity(
        signer, certificates.signer_cert, content_type, digest(algorithm)
    )
    if not is_intact:
        raise InvalidError("The signed bytes have been changed.")
    if not is_genuine:
        raise InvalidError("The signature was not made by the key in its certificate.")
    leaf, *others = (
        x509.load_der_x509_certificate(each.dump())
        for each in (certificates.signer_cert, *certificates.other_certs)
    )
    return Signed(leaf, tuple(others))


def _strong(algorithm: cms.DigestAlgorithm) -> str:
    name = str(algorithm["algorithm"].native)
    if name not in _STRONG_HASHES:
        raise IndeterminateError("It rests on a hash function that is weak or unknown.")
    return name
