"""Hands freed memory back to the system, so that one stage's leavings do not add to the next's.

Only glibc can, and only glibc needs to: it keeps over 100 MB after a long enrolment.
"""

import ctypes
import mmap
import sys
from pathlib import Path

# Below this much over the loaded models, freed pages are kept: the next check will need them.
_SLACK_MB = 85

_STATISTICS = Path("/proc/self/statm")
_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
_ceiling: float | None = None


def settle_memory() -> None:
    """Call once the models are loaded. In a process that never does, `make_room` does nothing."""
    global _ceiling
    if _trim and _ceiling is None and _STATISTICS.exists():
        _trim(0)
        _ceiling = _resident_mb() + _SLACK_MB


def make_room(mb: float) -> None:
    """Call before a stage that needs about this much."""
    if _trim and _ceiling and _resident_mb() + mb > _ceiling:
        _trim(0)


def _resident_mb() -> float:
    return int(_STATISTICS.read_bytes().split()[1]) * mmap.PAGESIZE / 1e6
