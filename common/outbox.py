"""Jobs that commit with their cause and are retried until they succeed, and periodic chores."""

import json
import logging
import threading
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.db import close_old_connections, transaction
from django.utils import timezone

from common.models import Job

Handler = Callable[[dict[str, Any]], None]
Chore = Callable[[datetime], None]

LEASE = timedelta(minutes=1)
LONGEST_RETRY = timedelta(hours=1)
CHORE_INTERVAL_S = 30

logger = logging.getLogger(__name__)
_handlers: dict[str, Handler] = {}
_chores: list[Chore] = []
_enqueued = threading.Event()


def handles(kind: str) -> Callable[[Handler], Handler]:
    """Register a job's handler. It may run more than once, so it must be idempotent."""

    def register(handler: Handler) -> Handler:
        _handlers[kind] = handler
        return handler

    return register


def chore(function: Chore) -> Chore:
    """Register an idempotent function to run every half minute."""
    _chores.append(function)
    return function


def enqueue(kind: str, payload: dict[str, Any], *, after: timedelta = timedelta()) -> None:
    due_at = timezone.now() + after
    Job.objects.create(kind=kind, payload=json.dumps(payload).encode(), due_at=due_at)
    transaction.on_commit(_enqueued.set)


def run_due_jobs() -> None:
    due = Job.objects.filter(due_at__lte=timezone.now()).order_by("due_at").defer("payload")
    for job in due:
        # The lease doubles as the back-off: a job that fails or loses its worker comes due again.
        retry_at = timezone.now() + min(LEASE * 2 ** min(job.tries, 10), LONGEST_RETRY)
        unclaimed = Job.objects.filter(pk=job.pk, tries=job.tries)
        if not unclaimed.update(due_at=retry_at, tries=job.tries + 1):
            continue
        try:
            _handlers[job.kind](json.loads(job.payload))
        except Exception:
            logger.exception("Job %s failed and will run again at %s", job, retry_at)
        else:
            job.delete()


def run_chores() -> None:
    for function in _chores:
        try:
            function(timezone.now())
        except Exception:
            logger.exception("The chore %s failed", function.__name__)


def work_forever() -> None:
    chores_due = 0.0
    while True:
        _enqueued.clear()
        try:
            close_old_connections()
            run_due_jobs()
        except Exception:
            logger.exception("The outbox could not be read")
        if time.monotonic() >= chores_due:
            run_chores()
            chores_due = time.monotonic() + CHORE_INTERVAL_S
        _enqueued.wait(timeout=5)
