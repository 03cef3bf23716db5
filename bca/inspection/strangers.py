"""Signers that no verifier may trust."""

from datetime import datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes

from bca.protocol.signing import Signer, new_private_key, signing_key


def strangers(genuine: Signer, *, now: datetime) -> dict[str, Signer]:
    """Return them by what a report calls them."""
    key = new_private_key()
    return {
        "a caller with no certificate": Signer(key),
        "a caller with someone else's certificate": Signer(key, genuine.chain),
        "a caller with a counterfeit certificate": Signer(
            key, [_counterfeit(genuine.chain[0], key, now), *genuine.chain[1:]]
        ),
    }


def _counterfeit(original: x509.Certificate, key: bytes, now: datetime) -> x509.Certificate:
    """Say all that the original does, of another key and under that key's own signature."""
    builder = x509.CertificateBuilder(
        issuer_name=original.issuer,
        subject_name=original.subject,
        public_key=signing_key(key).public_key(),
        serial_number=x509.random_serial_number(),
    )
    builder = builder.not_valid_before(now - timedelta(minutes=5))
    builder = builder.not_valid_after(now + timedelta(minutes=15))
    for extension in original.extensions:
        builder = builder.add_extension(extension.value, extension.critical)
    return builder.sign(signing_key(key), hashes.SHA256())
