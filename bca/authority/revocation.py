"""Revoking certificates, and publishing the lists."""

from datetime import datetime, timedelta

from cryptography import x509
from django.db import transaction

from bca.authority.issuance import as_issuer
from bca.authority.models import Certificate, RevocationList
from bca.authority.signals import certificate_revoked
from bca.log import records
from bca.log.format import RecordType
from bca.pki.crls import Revoked, build_crl
from bca.pki.profiles import Role
from bca.pki.statuses import build_good_status
from common.errors import SaysoError

_REUSED_FOR = timedelta(days=1)  # A revocation replaces the list at once.
_COMPROMISES = (x509.ReasonFlags.key_compromise, x509.ReasonFlags.ca_compromise)
_TEMPORARY = (x509.ReasonFlags.certificate_hold, x509.ReasonFlags.remove_from_crl)
# The protocol consults no list, and nothing could replace a root or issuing key.
_REVOCABLE = (Role.SIGNER, Role.TIMESTAMPER, Role.AUDIT_SEAL)


class BadRevocationError(SaysoError):
    code = "bad_revocation"


@transaction.atomic
def revoke(
    serial: int, reason: x509.ReasonFlags, *, now: datetime, since: datetime | None = None
) -> None:
    """Revoke for good. `since` dates a compromise, and voids whatever was signed from then on.

    A second call changes nothing, unless it reports a compromise that is news.
    """
    if reason in _TEMPORARY:
        raise BadRevocationError("A certificate can only be revoked for good.")
    if since and (reason not in _COMPROMISES or since > now):
        raise BadRevocationError("Only a compromise can be dated, and only in the past.")
    revocable = Certificate.objects.select_for_update().filter(role__in=_REVOCABLE)
    certificate = revocable.filter(serial=f"{serial:x}").first()
    if certificate is None or certificate.issuer is None:
        raise BadRevocationError("This authority has no such certificate for signing documents.")
    # Lists and timestamps count whole seconds. What was signed earlier in this second stands.
    date = (since or now + timedelta(seconds=1)).replace(microsecond=0)
    if certificate.revoked_at:
        is_news = date < certificate.revoked_at or certificate.revocation_reason != reason.value
        if reason not in _COMPROMISES or not is_news:
            return
        date = min(date, certificate.revoked_at)
    certificate.revoked_at, certificate.revocation_reason = date, reason.value
    certificate.save()
    body = {"serial": certificate.serial, "reason": reason.value, "since": int(date.timestamp())}
    records.append(RecordType.CERTIFICATE_REVOKED, body, now=now)
    _publish(certificate.issuer, now)
    compromised = reason in _COMPROMISES
    certificate_revoked.send(None, serial=certificate.serial, compromised=compromised, now=now)


def current_crl(authority: Certificate, now: datetime) -> bytes:
    """Return the DER of a list that is complete as of now."""
    recent = RevocationList.objects.filter(
        issuer=authority, issued_at__range=(now - _REUSED_FOR, now)
    )
    return bytes((recent.first() or _publish(authority, now)).der)


def crl_reaching_back(authority: Certificate, since: datetime, now: datetime) -> bytes:
    """Return today's list, in force from an earlier moment."""
    return bytes(_publish(authority, now, since=since).der)


def status_of_unrevoked(certificate: x509.Certificate, now: datetime) -> bytes | None:
    """Return an OCSP answer that it is good, or None if it is revoked or is not ours."""
    good = Certificate.objects.filter(serial=f"{certificate.serial_number:x}", revoked_at=None)
    row = good.select_related("issuer__key").first()
    if row is None or row.issuer is None:
        return None
    return build_good_status(as_issuer(row.issuer), certificate, now=now)


@transaction.atomic
def _publish(
    authority: Certificate, now: datetime, *, since: datetime | None = None
) -> RevocationList:
    # Under the issuer's lock, so that a list without a revocation never replaces one with it.
    authority = Certificate.objects.select_for_update().get(pk=authority.pk)
    previous = RevocationList.objects.filter(issuer=authority).values_list("number", flat=True)
    number = (previous.first() or 0) + 1
    rows = Certificate.objects.filter(issuer=authority, revoked_at__isnull=False)
    entries = rows.values_list("serial", "revoked_at", "revocation_reason")
    revoked = [Revoked(int(n, 16), at, x509.ReasonFlags(why)) for n, at, why in entries if at]
    der = build_crl(as_issuer(authority), revoked, number=number, now=now, since=since)
    published = RevocationList(issuer=authority, number=number, der=der, issued_at=since or now)
    published.save()
    return published
