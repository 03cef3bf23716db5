"""Warning officers before a remote service's manifest runs out."""

from datetime import datetime, timedelta

from django.db import transaction

from bca.services.alerts import alert_officers
from bca.services.directory import Listing, Status, listed_services
from bca.services.models import IssuedManifest
from common import outbox

WARNINGS = (timedelta(days=21), timedelta(days=7), timedelta(days=1), timedelta())


def needs_renewal(listing: Listing, *, now: datetime) -> bool:
    """The embedded verifier renews itself."""
    if listing.service.is_embedded or listing.status is Status.REVOKED:
        return False
    return listing.expires_at - now <= WARNINGS[0]


@outbox.chore
def warn_of_expiry(now: datetime) -> None:
    for listing in listed_services(now):
        if not needs_renewal(listing, now=now):
            continue
        due_at = max(at for ahead in WARNINGS if (at := listing.expires_at - ahead) <= now)
        if not listing.issued.warned_at or listing.issued.warned_at < due_at:
            _warn(listing, now=now)


@transaction.atomic
def _warn(listing: Listing, *, now: datetime) -> None:
    issued = listing.issued
    unwarned = IssuedManifest.objects.filter(pk=issued.pk, warned_at=issued.warned_at)
    if not unwarned.update(warned_at=now):
        return
    ends = "has expired" if listing.status is Status.EXPIRED else "expires soon"
    alert_officers(
        listing.service,
        subject=f"A voice verifier's certification {ends}",
        text=f"The certification of {listing.service.name} is valid until "
        f"{listing.expires_at:%d %B %Y, %H:%M} UTC. To renew it, have it inspected and approve it.",
    )
