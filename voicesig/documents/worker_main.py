"""The inside of a worker process: it limits itself, then answers jobs until its parent ends."""

import os
import resource
import signal
import sys
import threading
import traceback
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from multiprocessing.connection import Connection
from typing import Any

from common.errors import SaysoError

MEMORY_BYTES = 1536 * 2**20
WALL_PER_CPU_SECOND = 4  # The limit is on processor time, so that a busy host refuses nothing.
_RETIRE_ABOVE_BYTES = 400 * 2**20  # Only ending a process surely gives its memory back.


class Ending(Enum):
    DONE = auto()
    REFUSED = auto()
    OUT_OF_TIME = auto()
    OUT_OF_MEMORY = auto()
    CRASHED = auto()


@dataclass(frozen=True, slots=True)
class Reply:
    ending: Ending
    value: Any = None
    reusable: bool = False


def serve(pipe: Connection) -> None:
    os.set_inheritable(pipe.fileno(), False)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # The host's own limit is lower, or it has none to set.
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    threading.Thread(target=_end_with_parent, daemon=True).start()
    while True:
        pipe.send(_answer(pipe))
        _set_timers(0)


def _answer(pipe: Connection) -> Reply:
    try:
        task, arguments, seconds = pipe.recv()
        _set_timers(seconds)
        return Reply(Ending.DONE, task(*arguments), _is_lean())
    except SaysoError as refusal:
        return Reply(Ending.REFUSED, (type(refusal), refusal.args, vars(refusal)), _is_lean())
    except MemoryError:
        return Reply(Ending.OUT_OF_MEMORY)
    except Exception:
        return Reply(Ending.CRASHED, traceback.format_exc())


def _set_timers(seconds: float) -> None:
    """Neither signal has a handler, so either ends the process even inside a C library."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, 2 * seconds * WALL_PER_CPU_SECOND)


def _is_lean() -> bool:
    # Not getrusage(), whose peak starts at that of the parent.
    with suppress(OSError), open("/proc/self/statm") as sizes:  # noqa: PTH123
        return int(sizes.read().split()[1]) * resource.getpagesize() < _RETIRE_ABOVE_BYTES
    return True


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)  # The pool made it the leader of its own group.


if __name__ == "__main__":
    # Imported by name, so that replies are pickled under a module that the parent knows.
    from voicesig.documents import worker_main

    worker_main.serve(Connection(int(sys.argv[1])))
