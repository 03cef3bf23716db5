"""The baseline for a signature's cost: pyHanko alone, signing visibly to PAdES B-LTA.

It gets what Sayso has: P-256 keys, the same certificate profiles, a timestamp authority in the
process, and revocation lists at hand, so that it fetches nothing. It does not check its output.
"""

import logging
from datetime import UTC, datetime
from functools import cache
from io import BytesIO

from asn1crypto import cms, keys
from asn1crypto import x509 as asn1_x509
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import signers
from pyhanko.sign.fields import SigSeedSubFilter
from pyhanko.sign.timestamps import TimeStamper
from pyhanko_certvalidator import ValidationContext
from pyhanko_certvalidator.registry import SimpleCertificateStore

from bca.protocol.signers import IdentityCheck, KeyProtection, SignerFacts
from voicesig.pades import Trust
from voicesig.pades.throwaway import ThrowawayAuthority

# It warns at each signature that it may fetch nothing, and about its own stamp's margins.
logging.getLogger("pyhanko").setLevel(logging.ERROR)


class _InProcess(TimeStamper):
    """Sayso's own authority, as pyHanko's test one takes only RSA keys, which are slower."""

    def __init__(self, trust: Trust) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._trust = trust

    async def async_timestamp(self, message_digest: bytes, md_algorithm: str) -> cms.ContentInfo:
        return cms.ContentInfo.load(self._trust.timestamper.stamp(message_digest))


def sign_bare(pdf: bytes, field: str) -> bytes:
    """Sign an empty signature field. Leave the first call out of a timing: it makes the keys."""
    trust, signer, timestamper = _parties()
    context = ValidationContext(
        trust_roots=[_converted(trust.root)], crls=trust.crls, revocation_mode="require"
    )
    wanted = signers.PdfSignatureMetadata(
        field_name=field,
        md_algorithm="sha256",
        subfilter=SigSeedSubFilter.PADES,
        validation_context=context,
        embed_validation_info=True,
        use_pades_lta=True,
    )
    writer, output = IncrementalPdfFileWriter(BytesIO(pdf)), BytesIO()
    signers.sign_pdf(writer, wanted, signer, timestamper, existing_fields_only=True, output=output)
    return output.getvalue()


@cache
def _parties() -> tuple[Trust, signers.SimpleSigner, TimeStamper]:
    now = datetime.now(UTC)
    authority = ThrowawayAuthority(now)
    facts = SignerFacts(
        "1", "Ada Lovelace", "ada@example.com", IdentityCheck.EMAIL, KeyProtection.PASSKEY, None
    )
    holder, trust = authority.certify_signer(facts, now), authority.trust(now)
    key = holder.key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())
    leaf, *issuers = map(_converted, holder.chain)
    store = SimpleCertificateStore.from_certs(issuers)  # type: ignore[no-untyped-call]
    return (
        trust,
        signers.SimpleSigner(leaf, keys.PrivateKeyInfo.load(key), store),
        _InProcess(trust),
    )


def _converted(certificate: x509.Certificate) -> asn1_x509.Certificate:
    return asn1_x509.Certificate.load(certificate.public_bytes(Encoding.DER))
