"""Revocation lists. An entry stays for good, so that a list can speak of any past moment."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from asn1crypto import core
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.serialization import Encoding

from bca.pki.profiles import Issuer

EXPIRED_CERTS_ON_CRL = x509.ObjectIdentifier("2.5.29.60")

ISSUING_VALIDITY = timedelta(days=7)


@dataclass(frozen=True)
class Revoked:
    serial: int
    since: datetime
    reason: x509.ReasonFlags


def build_crl(
    issuer: Issuer,
    revoked: Iterable[Revoked],
    *,
    number: int,
    now: datetime,
    since: datetime | None = None,
) -> bytes:
    """Return the list of all that an authority has revoked, in force from `since` or from now."""
    certificate = issuer.certificate
    is_root = certificate.subject == certificate.issuer
    # Offline, validators reject an old timestamp unless the stored list still speaks for its key.
    good_until = certificate.not_valid_after_utc if is_root else now + ISSUING_VALIDITY
    key_id = x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer.key.public_key())
    kept_since = core.GeneralizedTime(certificate.not_valid_before_utc).dump()
    builder = (
        # Adding entries one by one would copy the list each time.
        x509.CertificateRevocationListBuilder(revoked_certificates=[*map(_entry, revoked)])
        .issuer_name(certificate.subject)
        .last_update(since or now)
        .next_update(good_until)
        .add_extension(x509.CRLNumber(number), critical=False)
        .add_extension(key_id, critical=False)
        .add_extension(x509.UnrecognizedExtension(EXPIRED_CERTS_ON_CRL, kept_since), critical=False)
    )
    return builder.sign(issuer.key, hashes.SHA256()).public_bytes(Encoding.DER)


def _entry(revoked: Revoked) -> x509.RevokedCertificate:
    # A compromise is dated here, and not in `invalidityDate`, which PDF validators ignore.
    entry = x509.RevokedCertificateBuilder(revoked.serial).revocation_date(revoked.since)
    if revoked.reason is not x509.ReasonFlags.unspecified:
        entry = entry.add_extension(x509.CRLReason(revoked.reason), critical=False)
    return entry.build()
