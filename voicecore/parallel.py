"""Spreads work over the cores by processes, since much of a check holds the GIL."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from common.errors import SaysoError

Item = TypeVar("Item")
Result = TypeVar("Result")

_AHEAD_PER_WORKER = 16  # Enough that one slow item leaves no core idle.

_work: Callable[[Any], Any]  # Set in each worker process.


class WorkerLostError(SaysoError):
    code = "worker_lost"


def map_on_cores(
    work: Callable[[Item], Result], items: Sequence[Item], *, least_per_process: int = 1
) -> Generator[Result, None, None]:
    """Yield results in order. `least_per_process` is how many items repay starting a process.

    `work` is sent to each process once, so it may carry large data.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    n_processes = min(cores or 1, len(items) // least_per_process)
    if n_processes < 2:
        yield from map(work, items)
        return
    # Not forked: a copy of a process with native threads can deadlock.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(n_processes, context, _start_worker, (work,))
    try:
        yield from _in_order(pool, n_processes, _do_work, items)
    except BrokenProcessPool as error:
        raise WorkerLostError("A worker process died. Has memory run out?") from error


def map_on_threads(
    work: Callable[[Item], Result], items: Sequence[Item], *, threads: int
) -> Generator[Result, None, None]:
    """As `map_on_cores`, for work that mostly waits. A single thread is the caller's own."""
    if threads < 2:
        yield from map(work, items)
    else:
        yield from _in_order(ThreadPoolExecutor(threads), threads, work, items)


def _in_order(
    pool: Executor, n_workers: int, work: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[Result, None, None]:
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(_submit(pool, work, item))
            if len(pending) > n_workers * _AHEAD_PER_WORKER:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _submit(pool: Executor, work: Callable[[Item], Result], item: Item) -> Future[Result]:
    """A worker that this starts inherits the mask, and so leaves Ctrl-C to its parent."""
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        return pool.submit(work, item)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do_work(item: object) -> Any:
    return _work(item)
