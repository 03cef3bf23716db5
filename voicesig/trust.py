"""This instance's keys and settings, in the form that PDF signing takes."""

from datetime import datetime
from pathlib import Path
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from django.conf import settings
from django.utils import timezone

from bca.authority.issuance import (
    audit_sealer,
    newest,
    root_certificate,
    timestamp_authority,
)
from bca.authority.revocation import crl_reaching_back, current_crl, status_of_unrevoked
from bca.pki.profiles import Role
from bca.protocol.signing import signing_key
from voicesig.pades import TimestampUnavailableError, Trust
from voicesig.pades.outside import OutsideAuthorities, OutsideTimestamper
from voicesig.pades.trust import Seal


def current_trust(now: datetime) -> Trust:
    root, issuing, url = newest(Role.ROOT), newest(Role.ISSUING), settings.TSA_URL
    return Trust(
        root=root.parsed,
        chain=(issuing.parsed,),
        root_crl=current_crl(root, now),
        issuing_crl=current_crl(issuing, now),
        issuing_crl_since=lambda since: crl_reaching_back(issuing, since, timezone.now()),
        timestamper=OutsideTimestamper(url) if url else timestamp_authority(now),
        status_of_unrevoked=lambda certificate: status_of_unrevoked(certificate, timezone.now()),
        seal=lambda: _seal(now),
        outside=outside_authorities(),
    )


def trusted_roots() -> list[x509.Certificate]:
    """Return the BCA's root, and then those of outside timestamp authorities."""
    outside = outside_authorities()
    return [root_certificate(), *(outside.roots if outside else ())]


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
