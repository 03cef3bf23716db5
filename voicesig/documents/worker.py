"""Runs work on untrusted bytes in other processes, under limits of time and memory.

A worker has one job at a time and a pipe of its own, so ending it harms no other job. The
standard library's pools cannot do that: one death breaks all their jobs.
"""

import atexit
import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from typing import Any, TypeVar

from voicesig.documents import worker_main
from voicesig.documents.errors import (
    DamagedDocumentError,
    DocumentTooComplexError,
    WorkersBusyError,
)
from voicesig.documents.worker_main import WALL_PER_CPU_SECOND, Ending, Reply

CPU_SECONDS = 30
PLACES_PER_WORKER = 16  # A browser asks for many pictures at once.
MAX_WAIT_S = 20

_ADVICE = "Print it to a new PDF, or split it, and try again."
# A worker has no use for the server's secrets.
_INHERITED = ("PATH", "HOME", "LANG", "LC_ALL", "TMPDIR", "TZ", "LD_LIBRARY_PATH", "PYTHONHOME")

T = TypeVar("T")
logger = logging.getLogger(__name__)


class _Worker:
    def __init__(self) -> None:
        self._pipe, theirs = Pipe()
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        with theirs:
            self._process = subprocess.Popen(  # noqa: S603
                [sys.executable, "-P", "-m", worker_main.__name__, str(theirs.fileno())],
                stdin=subprocess.PIPE,  # Closes when this process ends, however it ends.
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,  # Parsers quote the document in their warnings.
                pass_fds=[theirs.fileno()],
                env=environment | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"},
                start_new_session=True,  # Out of Ctrl-C's reach, and one group with its children.
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, task: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> Reply:
        try:
            self._pipe.send((task, arguments, seconds))
            if not self._pipe.poll(seconds * WALL_PER_CPU_SECOND):
                return Reply(Ending.OUT_OF_TIME)
            reply: Reply = self._pipe.recv()
        except (EOFError, OSError):
            self.end()
            timed_out = -self._process.returncode in (signal.SIGPROF, signal.SIGALRM)
            return Reply(Ending.OUT_OF_TIME if timed_out else Ending.CRASHED)
        return reply

    def end(self) -> None:
        if self._process.returncode is None:  # Once it is reaped, its id may be another's.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()
        self._pipe.close()


class Pool:
    """Workers start when first needed, and then stay warm."""

    def __init__(self, workers: int, *, places: int) -> None:
        self._places = threading.BoundedSemaphore(places)
        self._turns = threading.BoundedSemaphore(workers)
        self._idle: list[_Worker] = []

    def run(self, task: Callable[..., T], *arguments: Any, seconds: float = CPU_SECONDS) -> T:
        busy = WorkersBusyError("Sayso is busy with other documents. Try again in a moment.")
        if not self._places.acquire(blocking=False):
            raise busy
        try:
            if not self._turns.acquire(timeout=MAX_WAIT_S):
                raise busy
            try:
                result: T = _unwrap(self._ask(task, arguments, seconds))
                return result
            finally:
                self._turns.release()
        finally:
            self._places.release()

    def close(self) -> None:
        while worker := self._take_idle():
            worker.end()

    def _ask(self, task: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> Reply:
        worker = self._take_idle() or _Worker()
        reusable = False
        try:
            reply = worker.ask(task, arguments, seconds)
            reusable = reply.reusable
            return reply
        finally:
            if reusable:
                self._idle.append(worker)
            else:
                worker.end()

    def _take_idle(self) -> _Worker | None:
        with suppress(IndexError):
            while not (worker := self._idle.pop()).alive:
                worker.end()
            return worker
        return None


def _unwrap(reply: Reply) -> Any:
    match reply.ending:
        case Ending.DONE:
            return reply.value
        case Ending.REFUSED:
            kind, arguments, attributes = reply.value
            refusal = kind.__new__(kind, *arguments)  # Its __init__ may take other arguments.
            vars(refusal).update(attributes)
            raise refusal
        case Ending.OUT_OF_TIME:
            raise DocumentTooComplexError(f"The document takes too long to read. {_ADVICE}")
        case Ending.OUT_OF_MEMORY:
            raise DocumentTooComplexError(f"The document needs too much memory. {_ADVICE}")
    logger.warning("A document worker failed. %s", reply.value or "It crashed.")
    raise DamagedDocumentError(
        f"Reading the document failed: it is damaged, or needs too much memory. {_ADVICE}"
    )


def _new_pool() -> None:
    global _pool
    workers = min(max(os.cpu_count() or 1, 3), 6)  # Enough that two uploads hold up no picture.
    _pool = Pool(workers, places=workers * PLACES_PER_WORKER)


_pool: Pool
_new_pool()
os.register_at_fork(after_in_child=_new_pool)  # Two processes cannot share a worker's pipe.
atexit.register(lambda: _pool.close())


def run_limited(task: Callable[..., T], *arguments: Any, seconds: float = CPU_SECONDS) -> T:
    """Run a module-level function in a worker, for at most `seconds` of processor time.

    Its `SaysoError` is raised here. Any other failure becomes a `DocumentError`.
    """
    return _pool.run(task, *arguments, seconds=seconds)
