"""Stopping a service for a while. Its manifests stay, and only an officer lets it go on."""

from collections.abc import Iterable
from datetime import datetime

from django.db import models, transaction

from bca.inspection import Check
from bca.log import records
from bca.log.format import RecordType
from bca.services import manifests
from bca.services.alerts import alert_officers
from bca.services.directory import Status, listing_of
from bca.services.freshness import require_fresh_pass
from bca.services.models import Inspection, Service
from bca.staff import Staff
from common.errors import SaysoError

MONITOR = Staff("monitor")


class Reason(models.TextChoices):
    CHANGED = "changed", "It is no longer what was certified"
    INSPECTION_FAILED = "inspection_failed", "It failed an inspection"
    INVESTIGATION = "investigation", "It is being looked into"
    INCIDENT = "incident", "A security incident"
    PROVIDER_REQUEST = "provider_request", "Its provider asked for it"


OFFICERS_REASONS = (Reason.INVESTIGATION, Reason.INCIDENT, Reason.PROVIDER_REQUEST)


class NotSuspendedError(SaysoError):
    code = "not_suspended"
    status = 409


@transaction.atomic
def suspend(service_id: str, *, reason: Reason, by: Staff, now: datetime) -> bool:
    """Return whether this stopped it, as it may have been suspended already."""
    running = Service.objects.filter(pk=service_id, suspended_at=None)
    if not running.update(suspended_at=now, suspension_reason=reason):
        return False
    body = {"service": service_id, "by": by.id, "reason": reason}
    records.append(RecordType.SERVICE_SUSPENDED, body, now=now)
    manifests.announce_stop(service_id, now=now)
    return True


@transaction.atomic
def suspend_for(faults: list[Check], service_id: str, *, reason: Reason, now: datetime) -> None:
    """Suspend on what probes found, with no one acting."""
    if not suspend(service_id, reason=reason, by=MONITOR, now=now):
        return
    Service.objects.filter(pk=service_id).update(changes=as_json(faults))
    service = Service.objects.get(pk=service_id)
    alert_officers(
        service,
        subject="A voice verifier has been suspended",
        text=f"{service.name} has been suspended. {reason.label}. People are offered their "
        "passkey instead, until an officer has it inspected and resumes it.",
    )


def require_resumable(service_id: str, *, now: datetime) -> None:
    listing = listing_of(service_id, now=now)
    if listing.status is not Status.SUSPENDED:
        raise NotSuspendedError(f"Only a suspended service can resume. Status: {listing.status}.")
    # A pass for an application that nobody has approved says nothing about this manifest.
    relevant = models.Q(application=None) | models.Q(manifests=listing.issued)
    inspections = Inspection.objects.filter(relevant, service_id=service_id)
    newest = inspections.order_by("requested_at").last()
    if newest and newest.service != listing.manifest.service:
        newest = None
    require_fresh_pass(newest, since=listing.service.suspended_at, now=now)


@transaction.atomic
def resume(service_id: str, *, by: Staff, now: datetime) -> None:
    require_resumable(service_id, now=now)
    Service.objects.filter(pk=service_id).update(
        suspended_at=None, suspension_reason="", changes=[]
    )
    body = {"service": service_id, "by": by.id, "reason": "inspection_passed"}
    records.append(RecordType.SERVICE_RESUMED, body, now=now)


def as_json(checks: Iterable[Check]) -> list[dict[str, object]]:
    return [check.model_dump(mode="json") | {"title": check.title} for check in checks]
