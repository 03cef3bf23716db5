"""Jobs that commit with their cause and are retried until they succeed, and periodic chores.

A job that calls another host names a lane. Each lane gets a thread of its own, so a slow host
holds up only its own jobs.
"""

import json
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import DatabaseError, close_old_connections, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from common.models import Job

Handler = Callable[[dict[str, Any]], None]
Chore = Callable[[datetime], None]

LEASE = timedelta(minutes=1)
LONGEST_RETRY = timedelta(hours=1)
CHORE_INTERVAL_S = 30
POLL_INTERVAL_S = 5

logger = logging.getLogger(__name__)
_handlers: dict[str, Handler] = {}
_long: set[str] = set()
_chores: list[Chore] = []
_schedulers: list[Chore] = []
_enqueued = threading.Event()


def handles(kind: str, *, is_long: bool = False) -> Callable[[Handler], Handler]:
    """Register a job's handler. It may run more than once, so it must be idempotent.

    A long job's lease is renewed while it runs, so that no other process starts it too.
    """

    def register(handler: Handler) -> Handler:
        _handlers[kind] = handler
        if is_long:
            _long.add(kind)
        return handler

    return register


def chore(function: Chore) -> Chore:
    """Register an idempotent function to run every half minute."""
    _chores.append(function)
    return function


def scheduler(function: Chore) -> Chore:
    """Register a quick function that a serving instance asks, every few seconds, to enqueue."""
    _schedulers.append(function)
    return function


def enqueue(
    kind: str, payload: dict[str, Any], *, after: timedelta = timedelta(), lane: str = ""
) -> None:
    due_at = timezone.now() + after
    Job.objects.create(kind=kind, payload=json.dumps(payload).encode(), due_at=due_at, lane=lane)
    transaction.on_commit(_enqueued.set)


def is_queued(kind: str, *, lane: str) -> bool:
    return Job.objects.filter(kind=kind, lane=lane).exists()


def run_due_jobs(lane: str | None = None) -> None:
    """Run what is due in one lane, or in all of them, in this thread."""
    due = _due() if lane is None else _due().filter(lane=lane)
    for job in due.order_by("due_at").defer("payload"):
        # The lease doubles as the back-off: a job that fails or loses its worker comes due again.
        retry_at = timezone.now() + min(LEASE * 2 ** min(job.tries, 10), LONGEST_RETRY)
        unclaimed = Job.objects.filter(pk=job.pk, tries=job.tries)
        if not unclaimed.update(due_at=retry_at, tries=job.tries + 1):
            continue
        try:
            with _keeping_lease(job) if job.kind in _long else nullcontext():
                _handlers[job.kind](json.loads(job.payload))
        except Exception:
            logger.exception("Job %s failed and will run again at %s", job, retry_at)
        else:
            job.delete()


def run_chores() -> None:
    _run_each(_chores)


def start_lane(lane: str) -> threading.Thread:
    """Run what is due in one lane, in a new thread."""
    thread = threading.Thread(target=_drain, args=[lane], daemon=True, name="outbox lane")
    thread.start()
    return thread


class Lanes:
    """The threads of the lanes that have work."""

    def __init__(self) -> None:
        self._threads: dict[str, threading.Thread] = {}

    def start_due(self) -> None:
        self._threads = {lane: each for lane, each in self._threads.items() if each.is_alive()}
        due = set(_due().exclude(lane="").values_list("lane", flat=True).distinct())
        for lane in due - self._threads.keys():
            self._threads[lane] = start_lane(lane)

    def join(self) -> None:
        for thread in self._threads.values():
            thread.join()


def work_once(lanes: Lanes) -> None:
    _run_each(_schedulers)
    lanes.start_due()
    run_due_jobs(lane="")


def work_forever() -> None:
    chores_due, lanes = 0.0, Lanes()
    while True:
        _enqueued.clear()
        try:
            close_old_connections()
            work_once(lanes)
        except Exception:
            logger.exception("The outbox could not be read")
        if time.monotonic() >= chores_due:
            run_chores()
            chores_due = time.monotonic() + CHORE_INTERVAL_S
        _enqueued.wait(timeout=POLL_INTERVAL_S)


def _due() -> QuerySet[Job]:
    return Job.objects.filter(due_at__lte=timezone.now())


@contextmanager
def _keeping_lease(job: Job) -> Iterator[None]:
    ended = threading.Event()

    def renew() -> None:
        while not ended.wait(LEASE.total_seconds() / 4):
            until = timezone.now() + LEASE
            with suppress(DatabaseError):  # There are two more tries before it runs out.
                Job.objects.filter(pk=job.pk, due_at__lt=until).update(due_at=until)
        connection.close()

    thread = threading.Thread(target=renew, daemon=True, name="outbox lease")
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def _drain(lane: str) -> None:
    try:
        while _due().filter(lane=lane).exists():
            run_due_jobs(lane)
    except Exception:
        logger.exception("The outbox could not be read")
    finally:
        connection.close()


def _run_each(functions: list[Chore]) -> None:
    for function in functions:
        try:
            function(timezone.now())
        except Exception:
            logger.exception("The chore %s failed", function.__name__)
