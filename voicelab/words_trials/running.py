"""Runs the check on one recording and text, and counts what came of many."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from threadpoolctl import threadpool_limits

from voicecore.audio import RATE_HZ, Samples
from voicecore.words import check_words, load_words

RIGHT = "right text"


@dataclass(frozen=True, slots=True, kw_only=True)
class Trial:
    kind: str
    passed: bool
    audio_seconds: float
    cpu_seconds: float


def try_text(kind: str, samples: Samples, text: str, words_model: Path | None) -> Trial:
    _prepare_process(words_model)
    started = time.thread_time()
    passed = check_words(samples, text, words_model=words_model).passed
    return Trial(
        kind=kind,
        passed=passed,
        audio_seconds=len(samples) / RATE_HZ,
        cpu_seconds=time.thread_time() - started,
    )


def summarise(trials: Sequence[Trial]) -> Iterator[str]:
    passes = Counter(trial.kind for trial in trials if trial.passed)
    for kind, count in Counter(trial.kind for trial in trials).items():
        yield f"{kind}: {passes[kind]} of {count} pass ({passes[kind] / count:.2%})"
    right = [trial for trial in trials if trial.kind.startswith(RIGHT)]
    audio_seconds = sum(trial.audio_seconds for trial in right)
    cpu_ms = 6_000 * sum(trial.cpu_seconds for trial in right) / audio_seconds
    yield f"mean length {audio_seconds / len(right):.1f} s; CPU {cpu_ms:.0f} ms for each 6 s"


@cache
def _prepare_process(words_model: Path | None) -> None:
    threadpool_limits(1)  # As in the verifier. It also puts all the CPU time on this thread.
    load_words(words_model)
