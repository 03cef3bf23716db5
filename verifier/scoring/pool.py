"""The worker processes, and the limit on how much work may wait for them."""

import multiprocessing
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache
from multiprocessing.util import Finalize
from typing import Any, TypeVar

from django.conf import settings

from bca.protocol.errors import OverloadedError
from verifier.scoring import tasks
from verifier.scoring.tasks import EngineChoice
from voicecore.speaker_model import fetch_speaker_model
from voicecore.words_model import installed_words_model

PLACES_PER_WORKER = 8  # About two seconds of waiting, when all are taken.
TIMEOUT_S = 30

T = TypeVar("T")


def _start_workers(count: int) -> ProcessPoolExecutor:
    # Never fork: the web process has threads, and holds keys that a worker has no use for.
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(count, mp_context=context, initializer=tasks.start_worker)


def _run_on(workers: ProcessPoolExecutor, task: Callable[..., T], *arguments: Any) -> T:
    stopping = OverloadedError("The voice verifier is stopping.")
    try:
        future = workers.submit(task, *arguments)
    except BrokenProcessPool:
        raise
    except RuntimeError:  # How an executor says that it has been shut down.
        raise stopping from None
    try:
        return future.result(TIMEOUT_S)
    except CancelledError:
        raise stopping from None


class Pool:
    def __init__(self, workers: int) -> None:
        self._count = workers
        self._workers = _start_workers(workers)
        self._places = threading.BoundedSemaphore(workers * PLACES_PER_WORKER)
        self._restart = threading.Lock()
        self.generation = 0
        # A child process, as the web process is, waits for its own children before `atexit` runs.
        Finalize(None, lambda: self._workers.shutdown(cancel_futures=True), exitpriority=100)

    @contextmanager
    def place(self) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            raise OverloadedError("The voice verifier is busy. Try again in a moment.")
        try:
            yield
        finally:
            self._places.release()

    def run(self, task: Callable[..., T], *arguments: Any) -> T:
        """Run a task, and once more on new workers if one of the old ones has died."""
        workers = self._workers
        try:
            return _run_on(workers, task, *arguments)
        except BrokenProcessPool:
            with self._restart:
                if self._workers is workers:
                    self._workers = _start_workers(self._count)
                    self.generation += 1
            return _run_on(self._workers, task, *arguments)

    def warm_up(self, engine: EngineChoice) -> None:
        """Start loading the models in every worker, without waiting for it."""
        for _ in range(self._count):
            self._workers.submit(tasks.warm_up, engine)


@cache
def shared_pool() -> Pool:
    return Pool(settings.VERIFIER_WORKERS)


@cache
def engine_choice(name: str) -> EngineChoice:
    """Find the engine's weights, downloading them if need be."""
    needs_weights = name == "neural"
    return EngineChoice(
        name,
        fetch_speaker_model(settings.MODELS_FOLDER) if needs_weights else None,
        installed_words_model(settings.MODELS_FOLDER),
    )


def self_test(engine: EngineChoice) -> None:
    """Raise unless the engine's weights give the expected output."""
    with _start_workers(1) as worker:
        worker.submit(tasks.warm_up, engine).result()
