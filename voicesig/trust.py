"""This instance's keys and settings, in the form that PDF signing takes."""

from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from django.conf import settings
from django.dispatch import receiver
from django.utils import timezone

from bca.authority.issuance import audit_sealer, roots_pem, timestamp_authority
from bca.authority.lists import crl_reaching_back, current_crl, status_of_unrevoked
from bca.authority.models import Certificate
from bca.authority.signals import certificate_revoked
from bca.pki.profiles import Role
from bca.protocol.signing import signing_key
from voicesig.keys.models import SignerCertificate
from voicesig.pades import TimestampUnavailableError, Trust
from voicesig.pades.outside import OutsideAuthorities, OutsideTimestamper
from voicesig.pades.trust import Seal


def current_trust(now: datetime) -> Trust:
    url = settings.TSA_URL
    # The timestamper first: an authority made meanwhile is then among those below.
    timestamper = OutsideTimestamper(url) if url else timestamp_authority(now)
    rows = Certificate.objects.filter(role__in=(Role.ROOT, Role.ISSUING))
    authorities = {row.parsed: row for row in rows.order_by("-role", "issued_at")}
    return Trust(
        own_roots=tuple(
            each
            for each, row in authorities.items()
            if row.role == Role.ROOT and not row.revoked_at
        ),
        issuers=tuple(each for each, row in authorities.items() if row.role == Role.ISSUING),
        lists={each: current_crl(row, now) for each, row in authorities.items()},
        list_since=lambda each, since: crl_reaching_back(authorities[each], since, timezone.now()),
        timestamper=timestamper,
        status_of_unrevoked=lambda certificate: status_of_unrevoked(certificate, timezone.now()),
        seal=lambda: _seal(now),
        outside=outside_authorities(),
    )


def trusted_roots() -> list[x509.Certificate]:
    """Return the BCA's roots, and then those of outside timestamp authorities."""
    outside = outside_authorities()
    own = x509.load_pem_x509_certificates(roots_pem().encode())
    return [*own, *(outside.roots if outside else ())]


def outside_authorities() -> OutsideAuthorities | None:
    """Read the files each time, as the operator replaces revocation lists while we run."""
    if not settings.TSA_URL and not settings.TSA_ROOT:
        return None
    try:
        certificates = x509.load_pem_x509_certificates(Path(settings.TSA_ROOT).read_bytes())
    except (OSError, ValueError):
        certificates = []
    host = urlsplit(settings.TSA_URL).hostname
    outside = OutsideAuthorities(certificates, tuple(map(_read_crl, settings.TSA_CRLS)), host)
    if not outside.roots:
        raise TimestampUnavailableError(
            "SAYSO_TSA_ROOT must name a PEM file that holds the timestamp authority's root."
        )
    return outside


@receiver(certificate_revoked)
def _end_with_their_issuer(serial: str, now: datetime, **_: Any) -> None:
    """People keep their keys, which are certified anew when they next sign."""
    if Certificate.objects.filter(serial=serial, role=Role.ISSUING).exists():
        issued = Certificate.objects.filter(issuer=serial).values("serial")
        SignerCertificate.objects.filter(serial__in=issued, revoked_at=None).update(revoked_at=now)


def _seal(now: datetime) -> Seal:
    sealer = audit_sealer(now)
    return signing_key(sealer.private_key), tuple(sealer.chain)


def _read_crl(path: str) -> bytes:
    try:
        data = Path(path).read_bytes()
        load = x509.load_pem_x509_crl if b"-----BEGIN" in data else x509.load_der_x509_crl
        return load(data).public_bytes(Encoding.DER)
    except (OSError, ValueError):
        raise TimestampUnavailableError(
            "A file in SAYSO_TSA_CRLS is missing, or is not a revocation list."
        ) from None
