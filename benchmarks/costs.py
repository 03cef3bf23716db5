"""CPU time and peak memory of processes. Linux only."""

import os
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_RESET_PEAK = "5"  # See clear_refs in proc(5).


@dataclass(frozen=True)
class Cost:
    cpu_ms: float
    wall_ms: float
    peak_mib: float  # Each process's peak resident size, added up.


def measure(work: Callable[[], T]) -> tuple[T, Cost]:
    """Of this process and its document workers together."""
    workers = _workers()
    for process in (Path("/proc/self"), *workers):
        (process / "clear_refs").write_text(_RESET_PEAK)
    cpu, wall = _cpu_s(workers), time.perf_counter()
    result = work()
    cpu, wall = _cpu_s(workers) - cpu, time.perf_counter() - wall
    if _workers() != workers:
        raise RuntimeError("A worker began or ended, so its cost would be missing.")
    peak = sum(map(peak_mib, (Path("/proc/self"), *workers)))
    return result, Cost(1_000 * cpu, 1_000 * wall, peak)


def measure_command(command: list[str | Path]) -> Cost:
    """Its peak is polled, as a child's `ru_maxrss` starts from its parent's."""
    before, wall, peak = os.times(), time.perf_counter(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:  # noqa: S603
        while child.poll() is None:
            with suppress(IndexError):  # It has just ended.
                peak = peak_mib(Path("/proc", str(child.pid)))
            time.sleep(0.01)
    if child.returncode:
        raise RuntimeError(f"{command} failed, so its cost means nothing.")
    after = os.times()
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return Cost(1_000 * cpu, 1_000 * (time.perf_counter() - wall), peak)


def descendants(pid: int) -> list[Path]:
    """Return the process and all below it."""
    return [Path("/proc", str(pid)), *(each for c in _children(pid) for each in descendants(c))]


def cpu_s_of(processes: list[Path]) -> float:
    """Of all their threads, in user and system mode. See proc_pid_stat(5)."""
    fields = [(each / "stat").read_text().rpartition(")")[2].split() for each in processes]
    return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


def _children(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return sorted(int(child) for each in lists for child in each.read_text().split())


def _workers() -> list[Path]:
    children = [Path("/proc", str(pid)) for pid in _children(os.getpid())]
    return [each for each in children if b"worker_main" in (each / "cmdline").read_bytes()]


def _cpu_s(workers: list[Path]) -> float:
    nanoseconds = (int((each / "schedstat").read_text().split()[0]) for each in workers)
    return time.process_time() + sum(nanoseconds) / 1e9


def peak_mib(process: Path) -> float:
    return int((process / "status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
