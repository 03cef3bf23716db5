"""Visiting each certified service, to see that it answers and is still what was certified."""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from bca.protocol.errors import OverloadedError
from bca.services import health, inspections, probing
from bca.services.delivery import deliver
from bca.services.directory import Listing, Status, listing_of
from bca.services.models import Inspection, IssuedManifest, Service
from bca.services.suspensions import Reason, suspend_for
from common import outbox

JOB = "monitor_service"
EVERY_S_IN_AN_OUTAGE = 30
PATIENCE_WITH_BUSY = timedelta(minutes=2)  # Without a limit, always being busy would dodge probes.


@outbox.scheduler
def schedule_visits(now: datetime) -> None:
    unrevoked = IssuedManifest.objects.filter(revoked_at=None).values("service")
    for service in Service.objects.filter(pk__in=unrevoked):
        if _next_visit(service) <= now and _is_watched(listing_of(service.id, now=now)):
            lane = inspections.lane_of(service.id)
            with transaction.atomic():
                if not outbox.is_queued(JOB, lane=lane):
                    outbox.enqueue(JOB, {"service": service.id}, lane=lane)


def _is_watched(listing: Listing) -> bool:
    if listing.status is Status.SUSPENDED:  # Only to see an outage end, as it may owe verdicts.
        return listing.service.unreachable_since is not None
    return listing.status in (Status.CERTIFIED, Status.OUTAGE)


def _next_visit(service: Service) -> datetime:
    every_s: int = settings.MONITOR_EVERY_S
    if service.unreachable_since:
        every_s = min(every_s, EVERY_S_IN_AN_OUTAGE)
    # A new manifest follows an inspection or a start, and may come just before a restart.
    issued_at = service.manifests.latest().issued_at
    return max(service.visited_at or issued_at, issued_at) + timedelta(seconds=every_s)


@outbox.handles(JOB)
def _on_due(payload: dict[str, Any]) -> None:
    visit(payload["service"])


def visit(service_id: str) -> None:
    """Probe one service, and log only a change in how it stands."""
    listing = listing_of(service_id, now=timezone.now())
    if not _is_watched(listing):
        return
    try:
        _probe(listing)
    except Exception as error:  # A service that could not be checked is not used.
        overdue = timezone.now() - _next_visit(listing.service)
        if isinstance(error, OverloadedError) and overdue < PATIENCE_WITH_BUSY:
            return  # The visit stays due.
        cause = inspections.explain(error, service_id)
        with transaction.atomic():
            if _still_holds(listing):
                health.note_unreachable(service_id, cause=cause, now=timezone.now())
    Service.objects.filter(pk=service_id).update(visited_at=timezone.now())


def _probe(listing: Listing) -> None:
    issued, service, started = listing.issued, listing.manifest.service, timezone.now()
    if not issued.inspection:
        first = Inspection(
            service_id=service.id, description=service.model_dump_json(), requested_at=started
        )
        report = probing.inspect(service, now=started)
        if not report.passed:  # As at later visits, one odd round of random probes is not enough.
            report = probing.inspect(service, now=timezone.now())
        inspections.conclude(first, report, [], now=timezone.now())
        return
    changes = probing.observe(service, inspections.report_of(issued.inspection), now=started)
    # Probes need no manifest, so they do not show that it has come back from a backup without it.
    if not changes:
        deliver(issued, now=timezone.now())
    with transaction.atomic():
        if not _still_holds(listing):
            return
        if changes:
            suspend_for(changes, service.id, reason=Reason.CHANGED, now=timezone.now())
        health.note_reachable(service.id, now=timezone.now())


def _still_holds(listing: Listing) -> bool:
    """During a visit, an officer may have approved the change, or revoked the service."""
    current = listing_of(listing.service.id, now=timezone.now())
    return current.issued == listing.issued and _is_watched(current)
