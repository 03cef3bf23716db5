"""Shows how far a run is: a line redrawn on a terminal, or a line for each tenth in a log."""

import time
from dataclasses import dataclass
from typing import TextIO

_BAR_WIDTH = 20
_REDRAW_SECONDS = 0.1


@dataclass(slots=True)
class ProgressLine:
    stream: TextIO
    _began: float = 0.0
    _first_done: float = 0.0
    _drawn: float = 0.0

    def __call__(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if done == 0:
            self._began = now
        if done <= 1:
            self._first_done = now  # The pace counts from here, after workers have started.
        line = f"{done:,}/{total:,}{self._timing(now, done, total)}"
        if self.stream.isatty():
            if done in (0, total) or now - self._drawn >= _REDRAW_SECONDS:
                self._drawn = now
                bar = "#" * (_BAR_WIDTH * done // max(total, 1))
                end = "\n" if done == total else ""
                self._show(f"\r{stage:<15}[{bar:<{_BAR_WIDTH}}] {line}\x1b[K{end}")
        elif done in (0, total) or (
            10 * done // total > 10 * (done - 1) // total and now - self._began > 2
        ):
            self._show(f"{stage}: {line}\n")

    def _timing(self, now: float, done: int, total: int) -> str:
        if done == total:
            return f" in {_span(now - self._began)}"
        if done < 2:
            return ""
        return f", {_span((now - self._first_done) * (total - done) / (done - 1))} left"

    def _show(self, text: str) -> None:
        self.stream.write(text)
        self.stream.flush()


def _span(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"
