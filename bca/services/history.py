"""What has happened to a service: its manifests, and its records in the log."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice, zip_longest

from bca.log.format import RecordType
from bca.log.models import Record
from bca.protocol.manifest import Manifest
from bca.services.facts import Difference, differences
from bca.services.manifests import read_manifest
from bca.services.models import IssuedManifest, Service
from bca.services.suspensions import Reason

SHOWN = 30
NEWS_FOR = timedelta(days=14)

_EVENTS = {
    RecordType.SERVICE_APPLIED: "Application taken up",
    RecordType.SERVICE_INSPECTED: "Inspection",
    RecordType.MANIFEST_ISSUED: "Manifest issued",
    RecordType.MANIFEST_REVOKED: "Manifest revoked",
    RecordType.SERVICE_SUSPENDED: "Suspended",
    RecordType.SERVICE_RESUMED: "Resumed",
    RecordType.SERVICE_UNREACHABLE: "Outage began",
    RecordType.SERVICE_REACHABLE: "Outage ended",
}


@dataclass(frozen=True, slots=True)
class Version:
    issued: IssuedManifest
    manifest: Manifest
    changes: list[Difference] | None  # From the one before. None for the first.


@dataclass(frozen=True, slots=True)
class Event:
    time: datetime
    what: str
    by: str


def versions(service: Service) -> list[Version]:
    """Return the latest manifests, newest first."""
    rows = service.manifests.order_by("-issued_at")[: SHOWN + 1]
    opened = [(issued, read_manifest(issued)) for issued in rows]
    return [
        Version(
            issued, manifest, differences(older[1].service, manifest.service) if older else None
        )
        for (issued, manifest), older in zip_longest(opened[:SHOWN], opened[1:])
    ]


def recent_change(service: Service, *, now: datetime) -> Version | None:
    recent = (each for each in versions(service) if now - each.issued.issued_at < NEWS_FOR)
    return next((each for each in recent if each.changes), None)


def events(service: Service) -> list[Event]:
    # Found by type, as by service the database would walk through every use of a voice.
    records = Record.objects.filter(type__in=_EVENTS).order_by("-time", "-id").iterator()
    own = (record for record in records if record.service == service.id)
    return [_event(record) for record in islice(own, SHOWN)]


def _event(record: Record) -> Event:
    body, what = json.loads(record.body), _EVENTS[RecordType(record.type)]
    if record.type == RecordType.SERVICE_SUSPENDED:
        what += f". {Reason(body['reason']).label}"
    elif record.type == RecordType.SERVICE_INSPECTED:
        what += f" {body['outcome']}"
    return Event(record.time, what, body.get("by") or body.get("officer") or "")
