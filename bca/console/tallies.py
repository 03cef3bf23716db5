"""Counting the log by day, a batch at a time, as it grows."""

from collections import Counter
from datetime import datetime

from django.db import transaction
from django.db.models import F

from bca.console.models import Tally, TallyHead
from bca.log.format import RecordType
from bca.log.models import LogHead, Record
from common.outbox import chore

_BATCH = 5000
_BATCHES_IN_A_CHORE = 40  # Mail waits behind a chore.
_COUNTED = (RecordType.USE_CONCLUDED, RecordType.SERVICE_SUSPENDED, RecordType.SERVICE_UNREACHABLE)


def catch_up(*, batches: int) -> int:
    """Count up to so many batches, and return how many records are still to be counted."""
    size = LogHead.objects.values_list("size", flat=True).first() or 0
    for _ in range(batches):
        if (start := _counted()) < size:
            _count(start, min(start + _BATCH, size))
    return max(0, size - _counted())


def _counted() -> int:
    return TallyHead.objects.get_or_create(pk=1)[0].counted


def _count(start: int, end: int) -> None:
    rows = Record.objects.filter(index__gte=start, index__lt=end)
    counts = Counter(
        (time.date(), service, kind, outcome)
        for time, service, kind, outcome in rows.values_list("time", "service", "type", "outcome")
        if kind in _COUNTED
    )
    with transaction.atomic():
        if not TallyHead.objects.filter(counted=start).update(counted=end):
            return  # Someone else has just counted these.
        for (day, service, kind, outcome), count in counts.items():
            key = {"day": day, "service": service, "type": kind, "outcome": outcome}
            if not Tally.objects.filter(**key).update(count=F("count") + count):
                Tally.objects.create(**key, count=count)


@chore
def keep_up(_now: datetime) -> None:
    catch_up(batches=_BATCHES_IN_A_CHORE)
