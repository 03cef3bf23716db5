"""Appending records, and erasing their bodies."""

import os
from collections.abc import Iterable, Mapping
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet

from bca.log import format as log_format
from bca.log.format import RecordType
from bca.log.models import FACETS, Record
from bca.log.sequencing import sequence

_BATCH = 1000
# A record is about the first of these that its body has.
_ABOUT = ("original_sha256", "use", "consent", "manifest", "serial")


def append(record_type: RecordType, body: Mapping[str, object], *, now: datetime) -> Record:
    """Write a record in the transaction of the thing that it records."""
    if not transaction.get_connection().in_atomic_block:
        raise RuntimeError("A log record must commit together with what it records.")
    record = new_record(record_type, body, now=now)
    record.save(force_insert=True)
    return record


def new_record(record_type: RecordType, body: Mapping[str, object], *, now: datetime) -> Record:
    salt, text = os.urandom(log_format.SALT_SIZE), log_format.encode_body(body)
    return Record(
        type=record_type,
        time=now,
        commitment=log_format.commit(salt, text),
        salt=salt,
        body=text,
        **_facets(body),
    )


def _facets(body: Mapping[str, object]) -> dict[str, str]:
    about = next((body[key] for key in _ABOUT if body.get(key)), "")
    return {name: str(body.get(name) or "") for name in FACETS} | {"about": str(about)}


def records_about(ids: Iterable[str]) -> list[Record]:
    # By this column alone. Given a type as well, SQLite may read every record of that type.
    return sorted(Record.objects.filter(about__in=list(ids)), key=lambda record: record.pk)


@transaction.atomic
def erase(chosen: QuerySet[Record], *, reason: str, now: datetime) -> None:
    """Empty those of these records that may be erased, and record which. Every proof stands."""
    sequence()  # An erasure names records by index.
    # As an exclusion, or SQLite may go by the index of types and read every use in the log.
    erasable = chosen.exclude(~Q(type__in=log_format.ERASABLE))
    whole = erasable.exclude(body="").order_by("index")
    while indexes := list(whole.exclude(index=None).values_list("index", flat=True)[:_BATCH]):
        erasure = append(RecordType.BODIES_ERASED, {"indexes": indexes, "reason": reason}, now=now)
        emptied = {"salt": b"", "body": "", **_facets({})}
        Record.objects.filter(index__in=indexes).update(**emptied, erased_by=erasure)
