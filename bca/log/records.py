"""Appending, sequencing and exporting records."""

import json
import os
from collections.abc import Iterator, Mapping
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from bca.log import format as log_format
from bca.log.format import RecordType
from bca.log.models import FACETS, LogHead, Record

_BATCH = 1000
# A record is about the first of these that its body has.
_ABOUT = ("revision_sha256", "final_sha256", "use", "consent", "manifest", "serial")


def append(record_type: RecordType, body: Mapping[str, object], *, now: datetime) -> Record:
    """Write a record in the transaction of the thing that it records."""
    if not transaction.get_connection().in_atomic_block:
        raise RuntimeError("A log record must commit together with what it records.")
    salt, text = os.urandom(log_format.SALT_SIZE), log_format.encode_body(body)
    return Record.objects.create(
        type=record_type,
        time=now,
        commitment=log_format.commit(salt, text),
        salt=salt,
        body=text,
        **facets(body),
    )


def facets(body: Mapping[str, object]) -> dict[str, str]:
    about = next((body[key] for key in _ABOUT if body.get(key)), "")
    return {name: str(body.get(name) or "") for name in FACETS} | {"about": str(about)}


@transaction.atomic
def erase(chosen: QuerySet[Record], *, reason: str, now: datetime) -> None:
    """Empty those of these records that may be erased, and record which. Every proof stands."""
    sequence()  # An erasure names records by index.
    whole = chosen.filter(type__in=log_format.ERASABLE).exclude(body="").order_by("index")
    while indexes := list(whole.exclude(index=None).values_list("index", flat=True)[:_BATCH]):
        Record.objects.filter(index__in=indexes).update(salt=b"", body="", **facets({}))
        append(RecordType.BODIES_ERASED, {"indexes": indexes, "reason": reason}, now=now)


def sequence() -> None:
    """Give each committed record its index. Any number of processes may do this at once."""
    # Never `id > last`: a record with a lower id can commit later.
    waiting = Record.objects.filter(index=None).order_by("id")
    while waiting.exists():
        with transaction.atomic():
            head, _ = LogHead.objects.select_for_update().get_or_create(pk=1)
            batch = list(waiting.only("id")[:_BATCH])
            for index, record in enumerate(batch, start=head.size):
                record.index = index
            Record.objects.bulk_update(batch, ["index"])
            head.size += len(batch)
            head.save()


def export_lines() -> Iterator[str]:
    """Yield the whole log in order, as JSON Lines."""
    sequence()
    for record in Record.objects.exclude(index=None).order_by("index").iterator():
        line = {
            "version": log_format.VERSION,
            "index": record.index,
            "type": record.type,
            "time": log_format.encode_time(record.time),
            "commitment": record.commitment,
            "salt": bytes(record.salt).hex(),
            "body": record.body,
            "leaf_hash": log_format.leaf_hash(record.type, record.time, record.commitment).hex(),
        }
        yield json.dumps(line) + "\n"
