"""CMS signed data (RFC 5652) in two halves, so that the signature can be made elsewhere."""

from collections.abc import Mapping, Sequence

from asn1crypto import cms, core, tsp
from asn1crypto import x509 as asn1_x509
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.serialization import Encoding

Attributes = Mapping[str, object]  # One value for each name or object identifier.


def attributes_to_sign(
    content_type: str, sha256: bytes, certificate: x509.Certificate, more: Attributes
) -> bytes:
    signer = {"certs": [{"cert_hash": certificate.fingerprint(hashes.SHA256())}]}
    standard = {
        "content_type": content_type,
        "message_digest": sha256,
        "signing_certificate_v2": tsp.SigningCertificateV2(signer),
    }
    return bytes(_attributes({**standard, **more}).dump())


def signed_data(
    signed_attributes: bytes,
    signature: bytes,
    chain: Sequence[x509.Certificate],
    *,
    tst_info: bytes | None = None,
    timestamp: bytes | None = None,
) -> bytes:
    """Wrap an ECDSA signature, which is detached unless it is over `tst_info`."""
    certificates = [asn1_x509.Certificate.load(each.public_bytes(Encoding.DER)) for each in chain]
    signer_id = {"issuer": certificates[0].issuer, "serial_number": chain[0].serial_number}
    signer = {
        "version": "v1",
        "sid": {"issuer_and_serial_number": signer_id},
        "digest_algorithm": {"algorithm": "sha256"},
        "signed_attrs": cms.CMSAttributes.load(signed_attributes),
        "signature_algorithm": {"algorithm": "sha256_ecdsa"},
        "signature": signature,
    }
    if timestamp:
        token = cms.ContentInfo.load(timestamp)
        signer["unsigned_attrs"] = _attributes({"signature_time_stamp_token": token})
    content = {
        "version": "v3" if tst_info else "v1",
        "digest_algorithms": [{"algorithm": "sha256"}],
        "encap_content_info": (
            {"content_type": "tst_info", "content": core.ParsableOctetString(tst_info)}
            if tst_info
            else {"content_type": "data"}
        ),
        "certificates": certificates,
        "signer_infos": [signer],
    }
    return bytes(cms.ContentInfo({"content_type": "signed_data", "content": content}).dump())


def _attributes(values: Attributes) -> cms.CMSAttributes:
    return cms.CMSAttributes([{"type": name, "values": [value]} for name, value in values.items()])
