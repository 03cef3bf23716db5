"""What the log costs at 100,000 and 1,000,000 records, through each interface that reads it."""

import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from benchmarks.costs import measure_command
from benchmarks.instance import throwaway_instance
from sayso.cli.instance import start_django

Figures = dict[str, str]

_SIZES = (100_000, 1_000_000)
_REQUESTS = 40
_WRITERS, _APPENDS_EACH = 4, 500


def main() -> None:
    from benchmarks.long_log import LongLog

    log, columns = LongLog(), []
    for size in _SIZES:
        print(f"Growing the log to {size:,} records.", flush=True)
        size = log.grow_to(size)
        pages = {name: _page_cost(log.get, path) for name, path in log.paths(size).items()}
        columns.append(pages | _command_costs(size, log.pseudonym) | _concurrent_appends())
    print(f"\n{'Records':44}" + "".join(f"{size:>22,}" for size in _SIZES))
    for name in columns[0]:
        print(f"{name:44}" + "".join(f"{column[name]:>22}" for column in columns))


def _page_cost(get: Callable[[str], object], path: Callable[[random.Random], str]) -> str:
    chance, times = random.Random(0), []  # noqa: S311
    for _ in range(_REQUESTS):
        address, start = path(chance), time.perf_counter()
        get(address)
        times.append(time.perf_counter() - start)
    return f"{1_000 * median(times):.1f} ms"


def _command_costs(size: int, pseudonym: str) -> Figures:
    from django.conf import settings

    from bca.authority.issuance import roots_pem

    log, root = (settings.HOME_FOLDER / name for name in ("log.jsonl", "root.pem"))
    root.write_text(roots_pem())
    commands: dict[str, list[str | Path]] = {
        "export": ["export", "-o", log],
        "verify": ["verify", log, "--trust", root],
        "verify --uses": ["verify", log, "--trust", root, "--uses"],
        "show": ["show", log, "--trust", root, "--pseudonym", pseudonym],
    }
    figures = {}
    for name, arguments in commands.items():
        cost = measure_command([Path(sys.executable).with_name("sayso"), "audit", *arguments])
        rate = 1_000 * size / max(cost.cpu_ms, cost.wall_ms)  # Start-up included.
        figures[f"sayso audit {name}"] = f"{rate:,.0f}/s, {cost.peak_mib:.0f} MiB"
    return figures | {"The export's size": f"{log.stat().st_size / 2**20:,.0f} MiB"}


def _concurrent_appends() -> Figures:
    from bca.log.models import Record
    from bca.log.sequencing import sequence

    before, total = sequence(), _WRITERS * _APPENDS_EACH
    with ProcessPoolExecutor(_WRITERS, get_context("spawn"), start_django) as writers:
        seconds = max(writers.map(_append, range(_WRITERS)))
    in_tree = Record.objects.filter(index__gte=before, index__lt=sequence())
    lost = total - len(set(in_tree.values_list("body", flat=True)))
    return {f"{_WRITERS} processes append and sign": f"{total / seconds:,.0f}/s, {lost} lost"}


def _append(writer: int) -> float:
    from django.db import transaction
    from django.utils import timezone

    from bca.log import checkpoints
    from bca.staff import OPERATOR

    start = time.perf_counter()
    for number in range(1, _APPENDS_EACH + 1):
        with transaction.atomic():
            OPERATOR.log("benchmark", number=f"{writer}.{number}", now=timezone.now())
        if number % 50 == 0:
            checkpoints.current(timezone.now())
    return time.perf_counter() - start


if __name__ == "__main__":
    with throwaway_instance():
        main()
