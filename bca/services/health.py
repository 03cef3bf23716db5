"""Outages. They say nothing against a service, so they end without an officer."""

from datetime import datetime

from django.db import transaction

from bca.log import records
from bca.log.format import RecordType
from bca.services.alerts import alert_officers
from bca.services.models import Service


@transaction.atomic
def note_unreachable(service_id: str, *, now: datetime, cause: str = "") -> None:
    answering = Service.objects.filter(pk=service_id, unreachable_since=None)
    if not answering.update(unreachable_since=now, outage=cause):
        return
    records.append(RecordType.SERVICE_UNREACHABLE, {"service": service_id}, now=now)
    service = Service.objects.get(pk=service_id)
    alert_officers(
        service,
        subject="A voice verifier is not answering",
        text=f"{service.name} is not answering, so people are offered their passkey instead. "
        f"It is used again as soon as it answers and is found unchanged. {cause}".strip(),
    )


@transaction.atomic
def note_reachable(service_id: str, *, now: datetime) -> None:
    silent = Service.objects.filter(pk=service_id).exclude(unreachable_since=None)
    if not silent.update(unreachable_since=None, outage=""):
        return
    records.append(RecordType.SERVICE_REACHABLE, {"service": service_id}, now=now)
    service = Service.objects.get(pk=service_id)
    if not service.suspended_at:
        alert_officers(
            service,
            subject="A voice verifier is answering again",
            text=f"{service.name} is answering again, and has not changed.",
        )
