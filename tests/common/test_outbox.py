import threading
import time
from datetime import timedelta

import pytest
from django.db import transaction

from common import outbox
from common.models import Job
from tests.support.threads import at_once

pytestmark = pytest.mark.usefixtures("transactional_db")


@pytest.fixture
def ran():
    payloads = []
    outbox.handles("note")(payloads.append)
    return payloads


def test_a_job_whose_cause_rolls_back_never_runs(ran):
    with transaction.atomic():
        outbox.enqueue("note", {})
        transaction.set_rollback(True)
    outbox.run_due_jobs()
    assert ran == []


def test_competing_workers_run_each_job_once(ran):
    for number in range(20):
        outbox.enqueue("note", {"n": number})
    at_once(4, lambda _: outbox.run_due_jobs())
    assert sorted(payload["n"] for payload in ran) == list(range(20))


def test_a_failing_job_backs_off_and_holds_up_no_other(ran, wait):
    outbox.handles("fail")(lambda _: 1 / 0)
    outbox.enqueue("fail", {})
    outbox.enqueue("note", {})
    tries = []
    for _ in range(4):
        outbox.run_due_jobs()
        tries.append(Job.objects.get().tries)
        wait(seconds=61)
    assert (tries, ran) == ([1, 2, 2, 3], [{}])


def test_a_job_stuck_in_one_lane_holds_up_only_that_lane(ran):
    entered, released, other_lane_ran = (threading.Event() for _ in range(3))
    outbox.handles("stick")(lambda _: (entered.set(), released.wait(60)))
    outbox.handles("signal")(lambda _: other_lane_ran.set())
    lanes = outbox.Lanes()
    outbox.enqueue("stick", {}, lane="dead host")
    outbox.work_once(lanes)
    assert entered.wait(60)

    outbox.enqueue("note", {"lane": "dead host"}, lane="dead host")
    outbox.enqueue("note", {"lane": "mail"})
    outbox.enqueue("signal", {}, lane="live host")
    outbox.work_once(lanes)
    assert other_lane_ran.wait(60)
    assert ran == [{"lane": "mail"}]
    released.set()
    lanes.join()
    assert ran[1:] == [{"lane": "dead host"}]


def test_a_long_jobs_lease_is_renewed_for_as_long_as_it_runs(monkeypatch):
    monkeypatch.setattr(outbox, "LEASE", timedelta(seconds=0.2))
    first_leases = []

    @outbox.handles("long", is_long=True)
    def outlast(_payload):
        first_leases.append(Job.objects.get().due_at)
        for _ in range(3000):
            if Job.objects.get().due_at > first_leases[0] + 2 * outbox.LEASE:
                return
            time.sleep(0.01)
        raise AssertionError("its lease was not renewed")

    outbox.enqueue("long", {})
    outbox.run_due_jobs()
    assert (len(first_leases), Job.objects.exists()) == (1, False)
