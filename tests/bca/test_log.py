import hashlib
import json
from datetime import UTC, datetime, timedelta, timezone

import pytest
from django.db import connection, transaction
from hypothesis import given
from hypothesis import strategies as st

from bca.log import format as log_format
from bca.log import records
from bca.log.export import export_chunks
from bca.log.format import RecordType
from bca.log.models import Record
from bca.log.sequencing import sequence
from tests.support.threads import at_once

NOON = datetime(2027, 1, 2, 12, 0, 0, 5, tzinfo=UTC)


def append(**body):
    with transaction.atomic():
        return records.append(RecordType.STAFF_ACTION, body, now=NOON)


def test_an_export_can_be_checked_with_nothing_but_sha256(instance):
    append(note="é\n測")
    line = json.loads(b"".join(export_chunks(now=NOON)).splitlines()[-1])
    assert json.loads(line["body"]) == {"note": "é\n測"}
    salted = bytes.fromhex(line["salt"]) + line["body"].encode()
    assert hashlib.sha256(salted).hexdigest() == line["commitment"]
    leaf = f"\0sayso-log/1\nstaff.action\n2027-01-02T12:00:00.000005Z\n{line['commitment']}\n"
    assert hashlib.sha256(leaf.encode()).hexdigest() == line["leaf_hash"]


def test_equal_bodies_cannot_be_told_from_their_commitments(transactional_db):
    assert append(a=1).commitment != append(a=1).commitment


@given(st.integers(-12, 14))
def test_a_leaf_does_not_depend_on_the_time_zone(hours):
    local = NOON.astimezone(timezone(timedelta(hours=hours)))
    assert log_format.encode_time(local) == "2027-01-02T12:00:00.000005Z"


def test_a_record_cannot_be_written_outside_a_transaction(transactional_db):
    with pytest.raises(RuntimeError):
        records.append(RecordType.STAFF_ACTION, {}, now=NOON)


def test_concurrent_writers_and_sequencers_leave_no_gap_and_no_repeat(transactional_db):
    def write_and_sequence(_):
        for _ in range(10):
            append()
            sequence()

    at_once(6, write_and_sequence)
    assert sorted(Record.objects.values_list("index", flat=True)) == list(range(60))


def test_a_record_that_commits_late_is_still_sequenced(transactional_db):
    late = append()
    late_id = late.pk
    late.delete()
    append()
    sequence()
    late.pk = late_id
    late.save()
    sequence()
    assert Record.objects.get(pk=late_id).index == 1


def test_an_erasure_costs_the_same_in_a_longer_log(transactional_db):
    def steps_to_erase_some_of(count):
        written = [records.new_record(RecordType.USE_REQUESTED, {}, now=NOON) for _ in range(count)]
        ids = [each.pk for each in Record.objects.bulk_create(written)]
        sequence()
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        records.erase(Record.objects.filter(pk__in=ids[:100]), reason="asked", now=NOON)
        connection.connection.set_progress_handler(None, 0)
        return len(steps)

    assert 2 * steps_to_erase_some_of(100) > steps_to_erase_some_of(3000)
    assert Record.objects.filter(body="").count() == 200
