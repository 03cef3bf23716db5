"""One signature, in two steps, between which the signer's browser signs."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from pyhanko.sign.fields import SigSeedSubFilter
from pyhanko.sign.signers.pdf_byterange import SignatureObject

from bca.pki import cms
from bca.protocol.signers import read_signer
from voicesig.pades.appearance import draw_stamp
from voicesig.pades.archiving import protect
from voicesig.pades.binding import Binding, binding_attribute
from voicesig.pades.errors import BadSignatureError, StaleRevisionError
from voicesig.pades.gathering import MAX_TOKEN_BYTES, Gatherer
from voicesig.pades.increments import (
    Increment,
    open_for_appending,
    refusing_bad_pdfs,
    reserve,
)
from voicesig.pades.prepared import Prepared
from voicesig.pades.trust import Trust

_COORDINATE_BYTES = 32
_CONTAINER_BYTES = MAX_TOKEN_BYTES + 4_000  # With the signer's chain and attributes.


def prepare(
    pdf: bytes,
    *,
    field: str,
    appearance: bytes,
    chain: Sequence[x509.Certificate],
    binding: Binding,
    now: datetime,
) -> Prepared:
    """`appearance` is a one-page PDF of the stamp, as large as the field is shown."""
    placeholder = signature_placeholder(read_signer(chain[0]).name, now)
    with refusing_bad_pdfs():
        writer = open_for_appending(pdf)
        increment = reserve(
            writer, field, placeholder, draw=lambda empty: draw_stamp(writer, empty, appearance)
        )
    to_sign = cms.attributes_to_sign("data", increment.sha256, chain[0], binding_attribute(binding))
    return Prepared(to_sign, tuple(chain), increment)


def require_signed(prepared: Prepared, signature: bytes, certificate: x509.Certificate) -> None:
    """`signature` is as WebCrypto gives it: r and then s, of 32 bytes each."""
    key = certificate.public_key()
    if certificate != prepared.chain[0] or not isinstance(key, ec.EllipticCurvePublicKey):
        raise BadSignatureError("The signature was prepared for another certificate.")
    try:
        key.verify(_to_der(signature), prepared.to_sign, ec.ECDSA(hashes.SHA256()))
    except InvalidSignature:
        raise BadSignatureError("The signature was not made by the signer's key.") from None


def complete(pdf: bytes, prepared: Prepared, signature: bytes, trust: Trust) -> bytes:
    """Return `pdf` with the signature appended, brought to B-LTA, and checked."""
    require_signed(prepared, signature, prepared.chain[0])
    if _digest_with(pdf, prepared.increment) != prepared.increment.sha256:
        raise StaleRevisionError("The document has changed since this signature was prepared.")
    return append_signature(pdf, prepared, _to_der(signature), trust)


def signature_placeholder(name: str, now: datetime) -> SignatureObject:
    return SignatureObject(
        timestamp=now,
        subfilter=SigSeedSubFilter.PADES,
        name=name,
        bytes_reserved=2 * _CONTAINER_BYTES,
    )


def append_signature(pdf: bytes, prepared: Prepared, der_signature: bytes, trust: Trust) -> bytes:
    gatherer = Gatherer(trust)
    gatherer.add_signer(prepared.chain[0])
    token = gatherer.timestamp(hashlib.sha256(der_signature).digest())
    container = cms.signed_data(prepared.to_sign, der_signature, prepared.chain, timestamp=token)
    # Now, and not after the last signer: by then this certificate may have been replaced, and
    # other validators would have no proof that it was good today.
    return protect(pdf + prepared.increment.filled(container), gatherer)


def _to_der(signature: bytes) -> bytes:
    if len(signature) != 2 * _COORDINATE_BYTES:
        raise BadSignatureError(f"A signature has {2 * _COORDINATE_BYTES} bytes.")
    r, s = signature[:_COORDINATE_BYTES], signature[_COORDINATE_BYTES:]
    return encode_dss_signature(int.from_bytes(r), int.from_bytes(s))


def _digest_with(pdf: bytes, increment: Increment) -> bytes:
    digest = hashlib.sha256(pdf)
    # The hole's angle brackets are left out too.
    digest.update(increment.appended[: increment.hole_start - 1])
    digest.update(increment.appended[increment.hole_start + increment.hole_length + 1 :])
    return digest.digest()
