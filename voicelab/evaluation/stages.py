"""Runs one stage of an evaluation where its systems can run, and tells how far it is."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TypeVar

from voicecore.parallel import map_on_cores, map_on_threads

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[str, int, int], None]  # The stage, how many are done, and of how many.

_CALLS_PER_PROCESS = 12  # Fewer are done sooner than another process can load its models.


@dataclass(frozen=True, slots=True, kw_only=True)
class Stage:
    name: str
    threads: int | None  # None is a process on each core.
    progress: Progress
    calls_per_item: int = 1

    @contextmanager
    def run(
        self, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> Iterator[Iterator[Result]]:
        """Give the results in order. Once the block is left, no work is still under way."""
        if self.threads is None:
            least = -(-_CALLS_PER_PROCESS // self.calls_per_item)
            results = map_on_cores(work, items, least_per_process=least)
        else:
            results = map_on_threads(work, items, threads=self.threads)
        with closing(results):
            yield self._counted(results, len(items))

    def _counted(self, results: Generator[Result, None, None], total: int) -> Iterator[Result]:
        self.progress(self.name, 0, total)
        for done, result in enumerate(results, start=1):
            self.progress(self.name, done, total)
            yield result
