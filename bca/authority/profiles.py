"""What each kind of certificate says."""

from datetime import datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from bca.authority.models import Certificate

Role = Certificate.Role

LIFETIMES = {
    Role.ROOT: timedelta(days=30 * 365),
    Role.ISSUING: timedelta(days=15 * 365),
    Role.MANIFEST_SIGNER: timedelta(days=3 * 365),
    Role.CONSUMER: timedelta(days=90),
}
_PATH_LENGTHS = {Role.ROOT: 1, Role.ISSUING: 0}
_BACKDATING = timedelta(minutes=5)  # For relying parties whose clocks run slow.


def build_certificate(
    role: Role,
    *,
    subject: x509.Name,
    holder_id: str | None,
    public_key: ec.EllipticCurvePublicKey,
    issuer: x509.Name,
    issuer_key: ec.EllipticCurvePrivateKey,
    now: datetime,
) -> x509.Certificate:
    is_ca = role in _PATH_LENGTHS
    usage = x509.KeyUsage(
        digital_signature=not is_ca,
        key_cert_sign=is_ca,
        crl_sign=is_ca,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
    issuer_key_id = x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key())
    builder = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(issuer)
        .public_key(public_key)
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - _BACKDATING)
        .not_valid_after(now + LIFETIMES[role])
        .add_extension(x509.BasicConstraints(is_ca, _PATH_LENGTHS.get(role)), critical=True)
        .add_extension(usage, critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(public_key), critical=False)
        .add_extension(issuer_key_id, critical=False)
    )
    if holder_id:
        names = x509.SubjectAlternativeName([x509.UniformResourceIdentifier(holder_id)])
        purposes = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.CLIENT_AUTH])
        builder = builder.add_extension(names, critical=False)
        builder = builder.add_extension(purposes, critical=False)
    return builder.sign(issuer_key, hashes.SHA256())
