"""Settling, with nobody waiting, the tickets and owed verdicts of one verifier at a time."""

from datetime import datetime
from typing import Any

from django.utils import timezone

from bca.services.models import Service
from common import outbox
from idp.voice.grounds import obstacle
from idp.voice.models import VoiceUse
from idp.voice.owed import collect_owed, collectable, forget_old_debts
from idp.voice.verdicts import close_tickets, still_open

_SWEEP = "sweep_verifier"


def sweep_verifiers(now: datetime) -> None:
    forget_old_debts(now)
    uses = VoiceUse.objects.all()
    for unsettled in (still_open(uses), collectable(uses)):
        for service_id in set(unsettled.values_list("manifest__service", flat=True)):
            if not outbox.is_queued(_SWEEP, lane=service_id):
                start_sweep(service_id, now=now)


def start_sweep(service_id: str, *, now: datetime) -> None:
    """A remote verifier is swept in its own lane, where a time-out holds up nothing else."""
    if Service.objects.get(pk=service_id).is_embedded:
        _sweep(service_id, now=now)
    else:
        outbox.enqueue(_SWEEP, {"service": service_id}, lane=service_id)


@outbox.handles(_SWEEP)
def _sweep_now(payload: dict[str, Any]) -> None:
    _sweep(payload["service"], now=timezone.now())


def _sweep(service_id: str, *, now: datetime) -> None:
    uses = VoiceUse.objects.filter(manifest__service=service_id)
    dead = [use.pk for use in still_open(uses) if _is_dead(use, now=now)]
    close_tickets(uses.filter(pk__in=dead), now=now)
    collect_owed(uses, now=now)


def _is_dead(use: VoiceUse, *, now: datetime) -> bool:
    return use.expires_at is None or use.expires_at < now or bool(obstacle(use, now=now))
