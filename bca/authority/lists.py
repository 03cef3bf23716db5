"""Publishing what each authority has revoked."""

from datetime import datetime, timedelta

from cryptography import x509
from django.db import transaction

from bca.authority.issuance import as_issuer, is_online
from bca.authority.models import Certificate, RevocationList
from bca.pki.crls import Revoked, build_crl
from bca.pki.keyfiles import RootKeys
from bca.pki.profiles import Role
from bca.pki.statuses import build_good_status

_REUSED_FOR = timedelta(days=1)  # A revocation replaces the list at once.


def current_crl(authority: Certificate, now: datetime) -> bytes:
    """Return the DER of a list that is complete as of now."""
    lists = RevocationList.objects.filter(issuer=authority)
    if recent := lists.filter(issued_at__range=(now - _REUSED_FOR, now)).first():
        return bytes(recent.der)
    if authority.role == Role.ROOT and not is_online(authority):
        return bytes(lists.get().der)  # It lasts as long as the root, and only its key adds to it.
    return bytes(publish(authority, now).der)


def crl_reaching_back(authority: Certificate, since: datetime, now: datetime) -> bytes:
    """Return today's list, in force from an earlier moment."""
    return bytes(publish(authority, now, since=since).der)


def status_of_unrevoked(certificate: x509.Certificate, now: datetime) -> bytes | None:
    """Return an OCSP answer that it is good, or None unless a good issuing key vouches for it."""
    good = Certificate.objects.filter(
        serial=f"{certificate.serial_number:x}",
        revoked_at=None,
        issuer__role=Role.ISSUING,
        issuer__revoked_at=None,
    )
    row = good.select_related("issuer__key").first()
    if row is None or row.issuer is None:
        return None
    return build_good_status(as_issuer(row.issuer), certificate, now=now)


@transaction.atomic
def publish(
    authority: Certificate,
    now: datetime,
    *,
    since: datetime | None = None,
    root_keys: RootKeys = (),
) -> RevocationList:
    # Under the issuer's lock, so that a list without a revocation never replaces one with it.
    authority = Certificate.objects.select_for_update().get(pk=authority.pk)
    previous = RevocationList.objects.filter(issuer=authority).values_list("number", flat=True)
    number = (previous.first() or 0) + 1
    rows = Certificate.objects.filter(issuer=authority, revoked_at__isnull=False)
    entries = rows.values_list("serial", "revoked_at", "revocation_reason")
    revoked = [Revoked(int(n, 16), at, x509.ReasonFlags(why)) for n, at, why in entries if at]
    der = build_crl(as_issuer(authority, root_keys), revoked, number=number, now=now, since=since)
    published = RevocationList(issuer=authority, number=number, der=der, issued_at=since or now)
    published.save()
    return published
