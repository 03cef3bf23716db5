"""Finding certificates, and decoding them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID
from django.db.models import Q

from bca.authority.models import Certificate
from bca.console.ids import column_holding
from bca.console.names import in_words
from bca.console.paging import Search
from bca.console.periods import Period
from bca.log.format import encode_time
from bca.pki.profiles import DOCUMENT_SIGNING

_KEY_USAGES = {
    "digital_signature": "Digital signature",
    "content_commitment": "Non-repudiation",
    "key_cert_sign": "Certificate signing",
    "crl_sign": "CRL signing",
}
_OID_NAMES = {
    DOCUMENT_SIGNING: "Document signing",
    ExtendedKeyUsageOID.CLIENT_AUTH: "Client authentication",
    ExtendedKeyUsageOID.EMAIL_PROTECTION: "E-mail protection",
    ExtendedKeyUsageOID.TIME_STAMPING: "Timestamping",
}


@dataclass(frozen=True, slots=True)
class ShownCertificate:
    certificate: Certificate
    now: datetime

    COLUMNS = (
        *("serial", "role", "status", "issuer", "subject", "sha256"),
        *("issued_at", "expires_at", "revoked_at", "revocation_reason"),
    )

    @property
    def role(self) -> str:
        return in_words(self.certificate.role)

    @property
    def status(self) -> str:
        if self.certificate.revoked_at:
            return "revoked"
        return "expired" if self.certificate.expires_at <= self.now else "valid"

    @property
    def subject(self) -> str:
        row = self.certificate
        return row.parsed.subject.rfc4514_string() if row.pem else row.subject_id

    @property
    def sha256(self) -> str:
        row = self.certificate
        return row.parsed.fingerprint(hashes.SHA256()).hex() if row.pem else row.sha256

    @property
    def chain(self) -> list["ShownCertificate"]:
        """From this certificate up to its root."""
        issuer = self.certificate.issuer
        return [self, *(ShownCertificate(issuer, self.now).chain if issuer else [])]

    @property
    def signature_holds(self) -> bool | None:
        """None for a signer's certificate, of which there is no copy to check."""
        row = self.certificate
        if not row.pem:
            return None
        try:
            row.parsed.verify_directly_issued_by((row.issuer or row).parsed)
        except (InvalidSignature, TypeError, ValueError):
            return False
        return True

    @property
    def decoded(self) -> list[tuple[str, str]]:
        return list(_decode(self.certificate.parsed)) if self.certificate.pem else []

    def exported(self) -> dict[str, object]:
        row = self.certificate
        values = (
            *(row.serial, row.role, self.status, row.issuer_id, self.subject, self.sha256),
            *(at and encode_time(at) for at in (row.issued_at, row.expires_at, row.revoked_at)),
            row.revocation_reason,
        )
        return dict(zip(self.COLUMNS, values, strict=True))


def search_certificates(
    period: Period, chosen: Mapping[str, Any], *, now: datetime
) -> Search[Certificate]:
    table = Certificate.objects.all()
    indexed = {"role": chosen["role"]} if "role" in chosen else {}
    if pasted := chosen.get("id"):
        indexed = column_holding(pasted, table, "serial", "subject_id", "sha256") | indexed
    # As exclusions, which no index serves: a page must walk in the order of time.
    statuses = {
        "valid": ~Q(revoked_at__isnull=False) & Q(expires_at__gt=now),
        "expired": ~Q(revoked_at__isnull=False) & Q(expires_at__lte=now),
        "revoked": ~Q(revoked_at=None),
    }
    return Search(
        table=table,
        time_field="issued_at",
        period=period,
        indexed=indexed,
        rest=statuses.get(chosen.get("status", ""), Q()),
    )


def _decode(certificate: x509.Certificate) -> Iterator[tuple[str, str]]:
    key, digest = certificate.public_key(), certificate.signature_hash_algorithm
    curve = f"P-{key.key_size}" if isinstance(key, ec.EllipticCurvePublicKey) else "Ed25519"
    yield "Subject", certificate.subject.rfc4514_string()
    yield "Issuer", certificate.issuer.rfc4514_string()
    yield "Public key", curve
    yield "Signed with", f"ECDSA and {digest.name.upper()}" if digest else "Ed25519"
    for extension in certificate.extensions:
        name, value = _extension(extension.value)
        yield f"{name} (critical)" if extension.critical else name, value


def _extension(value: x509.ExtensionType) -> tuple[str, str]:
    match value:
        case x509.BasicConstraints():
            below = f"Yes, with a path length of {value.path_length}"
            return "Authority", below if value.ca else "No"
        case x509.KeyUsage():
            usages = (name for usage, name in _KEY_USAGES.items() if getattr(value, usage))
            return "Key usage", ", ".join(usages)
        case x509.ExtendedKeyUsage():
            return "Purposes", ", ".join(_OID_NAMES.get(oid, oid.dotted_string) for oid in value)
        case x509.SubjectAlternativeName():
            return "Holder", ", ".join(str(name.value) for name in value)
        case x509.SubjectKeyIdentifier():
            return "Key id", value.digest.hex()
        case x509.AuthorityKeyIdentifier():
            return "Issuer’s key id", (value.key_identifier or b"").hex()
        case x509.CRLDistributionPoints():
            places = (name.value for point in value for name in point.full_name or [])
            return "Revocation list", ", ".join(places)
        case x509.CertificatePolicies():
            return "Policies", ", ".join(each.policy_identifier.dotted_string for each in value)
        case _:
            return value.oid.dotted_string, value.public_bytes().hex()
