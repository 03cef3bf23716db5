"""What each kind of certificate says."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from bca.pki import names
from bca.protocol import oids

PublicKey = ec.EllipticCurvePublicKey | ed25519.Ed25519PublicKey  # The second signs checkpoints.


class Role(StrEnum):
    ROOT = "root"
    ISSUING = "issuing"
    CROSS = "cross"  # The issuing key again, as the previous root certifies it.
    MANIFEST_SIGNER = "manifest_signer"
    CONSUMER = "consumer"
    TIMESTAMPER = "timestamper"
    AUDIT_SEAL = "audit_seal"
    LOG_SIGNER = "log_signer"
    SIGNER = "signer"


COMMON_NAMES = {
    Role.ROOT: "Sayso BCA root",
    Role.ISSUING: "Sayso BCA issuing authority",
    Role.MANIFEST_SIGNER: "Sayso BCA manifest signer",
    Role.CONSUMER: "Sayso consumer",
    Role.TIMESTAMPER: "Sayso BCA timestamp authority",
    Role.AUDIT_SEAL: "Sayso audit seal",
    Role.LOG_SIGNER: "Sayso BCA log",
}
_YEAR = timedelta(days=365)
# Long, because many PDF readers judge a chain on the day that they open the file.
LIFETIMES = {
    Role.ROOT: 50 * _YEAR,
    Role.ISSUING: 40 * _YEAR,
    Role.CROSS: timedelta(days=90),
    Role.MANIFEST_SIGNER: 3 * _YEAR,
    Role.CONSUMER: timedelta(days=90),
    Role.TIMESTAMPER: 25 * _YEAR,
    Role.AUDIT_SEAL: 25 * _YEAR,
    Role.LOG_SIGNER: 25 * _YEAR,
    Role.SIGNER: 25 * _YEAR,
}
_PATH_LENGTHS = {Role.ROOT: 1, Role.ISSUING: 0, Role.CROSS: 0}
_BACKDATING = timedelta(minutes=5)  # For relying parties whose clocks run slow.

DOCUMENT_SIGNING = x509.ObjectIdentifier("1.3.6.1.5.5.7.3.36")  # RFC 9336.
# NSS, and so poppler, trusts a PDF's signer only for the purpose of e-mail.
_FOR_DOCUMENTS = [DOCUMENT_SIGNING, ExtendedKeyUsageOID.EMAIL_PROTECTION]
_PURPOSES = {
    Role.MANIFEST_SIGNER: [ExtendedKeyUsageOID.CLIENT_AUTH],
    Role.LOG_SIGNER: [ExtendedKeyUsageOID.CLIENT_AUTH],
    Role.CONSUMER: [ExtendedKeyUsageOID.CLIENT_AUTH],
    Role.TIMESTAMPER: [ExtendedKeyUsageOID.TIME_STAMPING],
    Role.AUDIT_SEAL: _FOR_DOCUMENTS,
    Role.SIGNER: _FOR_DOCUMENTS,
}
_SEAL_POLICIES = x509.CertificatePolicies(
    [x509.PolicyInformation(x509.ObjectIdentifier(oids.AUDIT_SEAL_POLICY), None)]
)


@dataclass(frozen=True)
class Issuer:
    certificate: x509.Certificate
    key: ec.EllipticCurvePrivateKey
    crl_url: str


def build_root(
    subject: x509.Name, key: ec.EllipticCurvePrivateKey, *, now: datetime
) -> x509.Certificate:
    builder = _begin(Role.ROOT, subject, key.public_key(), key.public_key(), now)
    builder = builder.issuer_name(subject).not_valid_after(now + LIFETIMES[Role.ROOT])
    return builder.serial_number(x509.random_serial_number()).sign(key, hashes.SHA256())


def build_certificate(
    role: Role,
    *,
    subject: x509.Name,
    public_key: PublicKey,
    issuer: Issuer,
    extensions: Sequence[x509.ExtensionType] = (),
    now: datetime,
) -> x509.Certificate:
    crl = x509.DistributionPoint([x509.UniformResourceIdentifier(issuer.crl_url)], None, None, None)
    builder = (
        _begin(role, subject, public_key, issuer.key.public_key(), now)
        .serial_number(x509.random_serial_number())
        .issuer_name(issuer.certificate.subject)
        .not_valid_after(min(now + LIFETIMES[role], issuer.certificate.not_valid_after_utc))
        .add_extension(x509.CRLDistributionPoints([crl]), critical=False)
    )
    if role in _PURPOSES:
        purposes = x509.ExtendedKeyUsage(_PURPOSES[role])
        builder = builder.add_extension(purposes, critical=role is Role.TIMESTAMPER)  # RFC 3161.
    if role is Role.AUDIT_SEAL:
        builder = builder.add_extension(_SEAL_POLICIES, critical=False)
    for extension in extensions:
        builder = builder.add_extension(extension, critical=False)
    return builder.sign(issuer.key, hashes.SHA256())


def is_bca_root(root: x509.Certificate) -> bool:
    """Tell a BCA from the root of an outside timestamp authority, among roots already trusted."""
    common_names = root.subject.get_attributes_for_oid(NameOID.COMMON_NAME)
    return [name.value for name in common_names] == [COMMON_NAMES[Role.ROOT]]


def fellow_roots(
    root: x509.Certificate, trusted: Sequence[x509.Certificate]
) -> list[x509.Certificate]:
    """Among trusted roots, those of one authority: `root`, and any before or after it."""
    units = names.units_of(root.subject)
    return [each for each in trusted if is_bca_root(each) and names.units_of(each.subject) == units]


def is_audit_seal(certificate: x509.Certificate) -> bool:
    return any(extension.value == _SEAL_POLICIES for extension in certificate.extensions)


def _begin(
    role: Role,
    subject: x509.Name,
    public_key: PublicKey,
    issuer_key: ec.EllipticCurvePublicKey,
    now: datetime,
) -> x509.CertificateBuilder:
    is_ca = role in _PATH_LENGTHS
    usage = x509.KeyUsage(
        digital_signature=not is_ca,
        key_cert_sign=is_ca,
        crl_sign=is_ca,
        content_commitment=role in (Role.SIGNER, Role.AUDIT_SEAL, Role.TIMESTAMPER),
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
    issuer_key_id = x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key)
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .public_key(public_key)
        .not_valid_before(now - _BACKDATING)
        .add_extension(x509.BasicConstraints(is_ca, _PATH_LENGTHS.get(role)), critical=True)
        .add_extension(usage, critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(public_key), critical=False)
        .add_extension(issuer_key_id, critical=False)
    )
