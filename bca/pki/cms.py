"""CMS signed data (RFC 5652) in two halves, so that the signature can be made elsewhere.

Each part is encoded once and then wrapped. Given a nested value, asn1crypto encodes the inner
parts again at every level, which cost a fifth of a signature's time.
"""

from collections.abc import Mapping, Sequence

from asn1crypto import algos, cms, core, parser, tsp  # noqa: F401 (tsp registers its names in cms)
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.serialization import Encoding

Attributes = Mapping[str, core.Asn1Value]  # One value for each name or object identifier.

_UNIVERSAL, _CONTEXT, _CONSTRUCTED = 0, 2, 1
_SHA256 = algos.DigestAlgorithm({"algorithm": "sha256"}).dump()
_ECDSA_WITH_SHA256 = algos.SignedDigestAlgorithm({"algorithm": "sha256_ecdsa"}).dump()


def attributes_to_sign(
    content_type: str, sha256: bytes, certificate: x509.Certificate, more: Attributes
) -> bytes:
    certificate_id = _sequence(_octets(certificate.fingerprint(hashes.SHA256())))
    return _set(
        _attribute("content_type", cms.ContentType(content_type).dump()),
        _attribute("message_digest", _octets(sha256)),
        _attribute("signing_certificate_v2", _sequence(_sequence(certificate_id))),  # RFC 5035.
        *(_attribute(name, value.dump()) for name, value in more.items()),
    )


def signed_data(
    signed_attributes: bytes,
    signature: bytes,
    chain: Sequence[x509.Certificate],
    *,
    tst_info: bytes | None = None,
    timestamp: bytes | None = None,
) -> bytes:
    """Wrap an ECDSA signature, which is detached unless it is over `tst_info`."""
    signer = _sequence(
        core.Integer(1).dump(),
        _sequence(chain[0].issuer.public_bytes(), core.Integer(chain[0].serial_number).dump()),
        _SHA256,
        _tagged(0, core.load(signed_attributes).contents),
        _ECDSA_WITH_SHA256,
        _octets(signature),
        _tagged(1, _attribute("signature_time_stamp_token", timestamp)) if timestamp else b"",
    )
    content = _sequence(
        core.Integer(3 if tst_info else 1).dump(),
        _set(_SHA256),
        _content("tst_info", _octets(tst_info)) if tst_info else _content("data"),
        _tagged(0, b"".join(sorted(each.public_bytes(Encoding.DER) for each in chain))),
        _set(signer),
    )
    return _content("signed_data", content)


def _content(kind: str, value: bytes = b"") -> bytes:
    return _sequence(cms.ContentType(kind).dump(), value and _tagged(0, value))


def _attribute(name: str, value: bytes) -> bytes:
    return _sequence(cms.CMSAttributeType(name).dump(), _set(value))


def _octets(data: bytes) -> bytes:
    return bytes(core.OctetString(data).dump())


def _sequence(*parts: bytes) -> bytes:
    return bytes(parser.emit(_UNIVERSAL, _CONSTRUCTED, core.Sequence.tag, b"".join(parts)))


def _set(*members: bytes) -> bytes:
    return bytes(parser.emit(_UNIVERSAL, _CONSTRUCTED, core.SetOf.tag, b"".join(sorted(members))))


def _tagged(number: int, contents: bytes) -> bytes:
    return bytes(parser.emit(_CONTEXT, _CONSTRUCTED, number, contents))
