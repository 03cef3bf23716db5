"""What an officer should know at a glance, here and on the host's own console."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from bca.services import applications, history
from bca.services.directory import Listing, listed_services
from bca.services.expiry import needs_renewal


@dataclass(frozen=True, slots=True)
class Glance:
    listing: Listing
    change: history.Version | None
    needs_renewal: bool


def glance_at(listing: Listing, *, now: datetime) -> Glance:
    change = history.recent_change(listing.service, now=now)
    return Glance(listing, change, needs_renewal(listing, now=now))


def summary(now: datetime) -> dict[str, Any]:
    """Return the context of bca/services/summary.html."""
    return {
        "glances": [glance_at(listing, now=now) for listing in listed_services(now)],
        "waiting_applications": applications.pending().count(),
    }
