"""How time and memory grow with a document's length, at each step of its life."""

import sys
from collections import defaultdict
from collections.abc import Callable
from statistics import median
from typing import TYPE_CHECKING, TypeVar

from benchmarks.contracts import long_contract
from benchmarks.costs import Cost, measure
from benchmarks.instance import throwaway_instance

if TYPE_CHECKING:
    from benchmarks.parties import Party

T = TypeVar("T")
Costs = dict[str, list[Cost]]

_PAGES = (2, 50, 125, 250, 500)  # Rising, as a process keeps the memory that it once needed.
_REPEATS = 3


def main() -> None:
    from benchmarks.parties import Party

    people = [Party("Ada Lovelace"), Party("Ben Franklin")]
    _go_through(long_contract(2), people, None)  # Starts the worker, and loads fonts and keys.
    by_length = []
    for pages in _PAGES:
        costs: Costs = defaultdict(list)
        for _ in range(_REPEATS):
            _go_through(long_contract(pages), people, costs)
        by_length.append(costs)
    print(f"The server and its warm document worker together, median of {_REPEATS} documents.")
    _table("CPU time, ms", by_length, lambda cost: cost.cpu_ms)
    _table("Wall time, ms", by_length, lambda cost: cost.wall_ms)
    _table("Peak memory, MiB", by_length, lambda cost: cost.peak_mib)


def _go_through(pdf: bytes, people: list["Party"], costs: Costs | None) -> None:
    from django.urls import reverse
    from django.utils import timezone

    from voicesig.requests.sending import send
    from voicesig.signing.results import signed_pdf
    from voicesig.trust import trusted_roots
    from voicesig.verification.checks import verify

    def step(name: str, work: Callable[[], T]) -> T:
        if costs is None:
            return work()
        result, cost = measure(work)
        costs[name].append(cost)
        return result

    request = step("upload", lambda: people[0].draft(pdf, people))
    step("send", lambda: send(request, now=timezone.now()))
    picture = reverse("documents:page", args=[request.id, 1])
    step("first page", lambda: people[0].visitor.http.get(picture).raise_for_status())
    for name, person in zip(("first signature", "last signature"), people, strict=True):
        person.get_ready(request)
        step(name, person.sign_now)
    request.refresh_from_db()
    signed, roots = signed_pdf(request), trusted_roots()
    report = step("verify", lambda: verify(signed, roots=roots, now=timezone.now()))
    if report.status != "valid":  # A check that stops early would flatter the figure.
        raise RuntimeError(f"The signed document is {report.status}.")


def _table(title: str, by_length: list[Costs], figure: Callable[[Cost], float]) -> None:
    print(f"\n{title:18}" + "".join(f"{pages:>5} pages" for pages in _PAGES))
    for name in by_length[0]:
        figures = (median(map(figure, costs[name])) for costs in by_length)
        print(f"{name:18}" + "".join(f"{each:11.0f}" for each in figures))


if __name__ == "__main__":
    if sys.platform != "linux":
        sys.exit("This benchmark reads /proc, so it needs Linux.")
    with throwaway_instance():
        main()
