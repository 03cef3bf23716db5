"""Giving committed records their places in the tree. Any number of processes may do so at once."""

from itertools import groupby

from django.db import transaction
from django.db.models import F

from bca.log import tiles
from bca.log.format import encode_time, leaf_hash
from bca.log.models import LogHead, Record
from common.errors import SaysoError

_BATCH = 2048  # Small enough that writers hardly wait for the lock.


class BrokenLogError(SaysoError):
    code = "log_broken"
    status = 500


def sequence() -> int:
    """Return the size of a tree that holds every record committed before this call."""
    head = LogHead.objects.first()
    more = not head or head.hashed < head.size or Record.objects.filter(index=None).exists()
    while more:
        with transaction.atomic():
            head, _ = LogHead.objects.select_for_update().get_or_create(pk=1)
            more = _number(head) == _BATCH
            _hash(head)
            head.save()
        more = more or head.hashed < head.size
    return head.hashed if head else 0


def _number(head: LogHead) -> int:
    # Never `id > last`: a record with a lower id can commit later.
    waiting = Record.objects.filter(index=None)
    ids = list(waiting.order_by("id").values_list("id", flat=True)[:_BATCH])
    for shift, run in groupby(enumerate(ids, head.size), lambda placed: placed[0] - placed[1]):
        neighbours = [pk for _, pk in run]
        Record.objects.filter(id__range=(neighbours[0], neighbours[-1])).update(
            index=F("id") + shift
        )
    head.size += len(ids)
    return len(ids)


def _hash(head: LogHead) -> None:
    end = min(head.size, head.hashed + _BATCH)
    rows = Record.objects.filter(index__gte=head.hashed, index__lt=end).order_by("index")
    leaves = [
        leaf_hash(kind, encode_time(time), commitment)
        for kind, time, commitment in rows.values_list("type", "time", "commitment")
    ]
    if len(leaves) != end - head.hashed:
        raise BrokenLogError("Records are missing from the log's table.")
    if leaves:
        tiles.extend(b"".join(leaves), size=head.hashed)
        head.hashed = end
