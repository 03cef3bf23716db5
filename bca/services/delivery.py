"""Handing a verifier its manifest, without which it takes no tickets."""

from datetime import datetime, timedelta
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from bca.authority.signals import senders_revoked
from bca.services import health, manifests
from bca.services.directory import Status, listed_services, listing_of
from bca.services.models import IssuedManifest
from bca.services.transport import transport_for
from common import outbox
from common.errors import SaysoError

RETRY_AFTER = timedelta(minutes=1)

_JOB = "deliver_manifest"
_ENDED = (Status.REVOKED, Status.EXPIRED)


def deliver_soon(issued: IssuedManifest) -> None:
    if issued.service.is_embedded:  # It shares this database, so both commit together.
        deliver(issued, now=issued.issued_at)
        return
    issued.is_delivered = False
    issued.save(update_fields=["is_delivered"])
    outbox.enqueue(_JOB, {"manifest": issued.id}, lane=issued.service_id)


def deliver(issued: IssuedManifest, *, now: datetime) -> None:
    transport_for(manifests.read_manifest(issued).service).install_manifest(issued.token, now=now)
    IssuedManifest.objects.filter(pk=issued.pk).update(is_delivered=True)


@outbox.handles(_JOB)
def _try_to_deliver(payload: dict[str, Any]) -> None:
    issued = IssuedManifest.objects.get(pk=payload["manifest"])
    listing = listing_of(issued.service_id, now=timezone.now())
    if issued.is_delivered or listing.issued != issued or listing.status in _ENDED:
        return
    try:
        deliver(issued, now=timezone.now())
    except SaysoError as error:
        cause = f"It has not taken its manifest: {error}"
        health.note_unreachable(issued.service_id, cause=cause, now=timezone.now())
        outbox.enqueue(_JOB, payload, after=RETRY_AFTER, lane=issued.service_id)


@receiver(senders_revoked)
def sign_anew(*, now: datetime, **_: object) -> None:
    """Manifests tell verifiers which keys are revoked. Nothing else changes, expiry included."""
    for listing in listed_services(now):
        if listing.status not in _ENDED:
            issued = manifests.issue_manifest(
                listing.manifest.service,
                self_certified=listing.manifest.self_certified,
                inspection=listing.issued.inspection,
                lifetime=listing.expires_at - now,
                now=now,
            )
            deliver_soon(issued)
