"""Revoking certificates. A key that is in use is replaced in the same transaction."""

import re
from datetime import datetime, timedelta

from cryptography import x509
from django.db import transaction

from bca.authority.issuance import can_sign, newest
from bca.authority.lists import publish
from bca.authority.models import Certificate
from bca.authority.rotation import ROTATABLE, rotate
from bca.authority.senders import SENDING_ROLES
from bca.authority.signals import certificate_revoked, roots_changed, senders_revoked
from bca.log import records
from bca.log.format import RecordType
from bca.pki.keyfiles import RootKeys
from bca.pki.profiles import Role
from bca.staff import OPERATOR, Staff
from common.errors import SaysoError

_COMPROMISES = (x509.ReasonFlags.key_compromise, x509.ReasonFlags.ca_compromise)
_TEMPORARY = (x509.ReasonFlags.certificate_hold, x509.ReasonFlags.remove_from_crl)
_SHORTEST_PREFIX = 8
_EARLIEST_YEAR = 2000  # A browser takes "26" for the year 26, which no list can hold.


class BadRevocationError(SaysoError):
    code = "bad_revocation"


def find_certificate(serial: str) -> Certificate:
    """Take a serial as any tool prints it, or its first eight digits or more."""
    digits = re.sub(r"[\s:]", "", serial.lower()).removeprefix("serial=").removeprefix("0x")
    # Serials are kept without leading zeros, so a run of them would leave too short a prefix.
    is_padded = digits.startswith("00") and len(digits.lstrip("0")) < _SHORTEST_PREFIX
    if is_padded or not re.fullmatch(f"[0-9a-f]{{{_SHORTEST_PREFIX},40}}", digits):
        raise BadRevocationError(
            f"Give the serial in hexadecimal: its first {_SHORTEST_PREFIX} digits at least."
        )
    digits = digits.lstrip("0")
    found = Certificate.objects.filter(serial__gte=digits, serial__lt=f"{digits}g")[:2]
    if len(found) != 1:
        raise BadRevocationError(
            "Several serials start like that. Give all of it."
            if found
            else "This authority has issued no certificate with that serial."
        )
    return found[0]


@transaction.atomic
def revoke_as(
    staff: Staff,
    certificate: Certificate,
    reason: x509.ReasonFlags,
    *,
    since: datetime | None,
    root_keys: RootKeys = (),
    now: datetime,
) -> None:
    serial = int(certificate.serial, 16)
    if not revoke(serial, reason, since=since, root_keys=root_keys, by=staff, now=now):
        raise BadRevocationError(
            "It is already revoked. Only news of a compromise, or of an earlier one, changes that."
        )
    staff.log("certificate.revoke", serial=certificate.serial, now=now)


@transaction.atomic
def revoke(
    serial: int,
    reason: x509.ReasonFlags,
    *,
    now: datetime,
    since: datetime | None = None,
    root_keys: RootKeys = (),
    by: Staff = OPERATOR,
) -> bool:
    """Revoke for good. `since` dates a compromise, and voids whatever was signed from then on.

    A second call changes nothing and returns False, unless it reports a compromise that is news.
    """
    if reason in _TEMPORARY:
        raise BadRevocationError("A certificate can only be revoked for good.")
    if since and (reason not in _COMPROMISES or since > now):
        raise BadRevocationError("Only a compromise can be dated, and only in the past.")
    if since and since.year < _EARLIEST_YEAR:
        raise BadRevocationError(f"Check the year of that date: it reads {since.year}.")
    certificate = Certificate.objects.select_for_update().filter(serial=f"{serial:x}").first()
    if certificate is None:
        raise BadRevocationError("This authority has issued no certificate with that serial.")
    role = Role(certificate.role)
    if role is Role.ROOT and reason not in _COMPROMISES:
        raise BadRevocationError("Only a stolen root is revoked. Otherwise rotate it.")
    if role in (Role.ROOT, Role.ISSUING, Role.CROSS) and reason in _COMPROMISES:
        reason = x509.ReasonFlags.ca_compromise
    if not _is_news(certificate, reason, _void_from(since, now)):
        return False

    if role in ROTATABLE and certificate == newest(role):
        _replace(certificate, by=by, root_keys=root_keys, now=now)
    if role is Role.ROOT:
        _disown(certificate, since, root_keys=root_keys, now=now)
    for each in filter(None, (certificate, certificate.cross)):
        if _mark(each, reason, since, now=now) and each.issuer:
            publish(each.issuer, now, root_keys=root_keys)
    if role is Role.ROOT:
        roots_changed.send(None)
    if role in (Role.ROOT, *SENDING_ROLES):
        senders_revoked.send(None, now=now)
    return True


def _replace(certificate: Certificate, *, by: Staff, root_keys: RootKeys, now: datetime) -> None:
    if certificate.role == Role.ROOT and not can_sign(certificate, ()):
        raise BadRevocationError("Rotate an offline root first, and then revoke the former one.")
    rotate(Role(certificate.role), by=by, root_keys=root_keys, now=now)


def _disown(
    root: Certificate, since: datetime | None, *, root_keys: RootKeys, now: datetime
) -> None:
    """Nothing can list a root as revoked, so end all that it certified."""
    for issued in Certificate.objects.filter(issuer=root):
        _mark(issued, x509.ReasonFlags.ca_compromise, since, now=now)
    if can_sign(root, root_keys):
        publish(root, now, root_keys=root_keys)


def _void_from(since: datetime | None, now: datetime) -> datetime:
    """Lists and timestamps count whole seconds. What was signed earlier in this second stands."""
    return (since or now + timedelta(seconds=1)).replace(microsecond=0)


def _is_news(certificate: Certificate, reason: x509.ReasonFlags, date: datetime) -> bool:
    if certificate.revoked_at is None:
        return True
    differs = date < certificate.revoked_at or certificate.revocation_reason != reason.value
    return reason in _COMPROMISES and differs


def _mark(
    certificate: Certificate, reason: x509.ReasonFlags, since: datetime | None, *, now: datetime
) -> bool:
    date = _void_from(since, now)
    if not _is_news(certificate, reason, date):
        return False
    date = min(date, certificate.revoked_at or date)
    certificate.revoked_at, certificate.revocation_reason = date, reason.value
    certificate.save(update_fields=["revoked_at", "revocation_reason"])
    body = {"serial": certificate.serial, "reason": reason.value, "since": int(date.timestamp())}
    records.append(RecordType.CERTIFICATE_REVOKED, body, now=now)
    compromised = reason in _COMPROMISES
    certificate_revoked.send(
        None, serial=certificate.serial, compromised=compromised, since=since, now=now
    )
    return True
