"""Pausing every use of a voice, and the log of pauses and freezes."""

from datetime import datetime

from django.db import transaction

from bca.log import records
from bca.log.format import RecordType
from bca.services.directory import default_service_id
from idp.accounts.models import Person
from idp.accounts.notices import notify
from idp.controls.models import HoldChange, lock_controls
from idp.controls.pseudonyms import services_knowing
from idp.voice.verdicts import close_tickets


def pause(person: Person, *, now: datetime) -> None:
    with transaction.atomic():
        controls = lock_controls(person)
        if not controls.paused_at:
            controls.paused_at = now
            controls.save()
            record_change(person, HoldChange.Kind.PAUSED, now=now)
    close_tickets(person.voice_uses.all(), now=now)


@transaction.atomic
def resume(person: Person, *, now: datetime) -> None:
    controls = lock_controls(person)
    if controls.paused_at:
        controls.paused_at = None
        controls.save()
        record_change(person, HoldChange.Kind.RESUMED, now=now)
        notify(person, "Your voice is no longer paused", "voice_resumed")


def record_change(
    person: Person, kind: HoldChange.Kind, *, use_id: str = "", link: str = "", now: datetime
) -> None:
    """Log it under each of the person's pseudonyms, since an auditor is handed only one."""
    service_ids = [each.id for each in services_knowing(person)] or [default_service_id()]
    reported = person.voice_uses.filter(pk=use_id).values_list("manifest__service", flat=True)
    written = [
        records.append(
            RecordType.CONTROL_CHANGED,
            {
                "pseudonym": person.alias(service_id),
                "service": service_id,
                "control": kind.value,
                "use": use_id if service_id in reported else None,
            },
            now=now,
        )
        for service_id in service_ids
    ]
    ids = [record.pk for record in written]
    person.hold_changes.create(kind=kind, use=use_id, link=link, record_ids=ids, at=now)
