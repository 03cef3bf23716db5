"""Spreads work over the cores by processes, since much of a check holds the GIL."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_on_cores(
    work: Callable[[Item], Result], items: Sequence[Item], *, least_per_process: int = 1
) -> Iterator[Result]:
    """Yield results in order. `least_per_process` is how many items repay starting a process."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    n_processes = min(cores or 1, len(items) // least_per_process)
    if n_processes < 2:
        yield from map(work, items)
        return
    # Not forked: a copy of a process with native threads can deadlock.
    pool = ProcessPoolExecutor(n_processes, multiprocessing.get_context("spawn"))
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)
