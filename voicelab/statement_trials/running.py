"""Runs the check on each case, and counts what came of it."""

import random
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from threadpoolctl import threadpool_limits

from voicecore.audio import RATE_HZ, Samples
from voicecore.statements import MAX_STATEMENT_SECONDS, StatementTooLongError
from voicecore.words import check_statement, load_words
from voicelab.statement_trials import contracts, transcripts
from voicelab.statement_trials.cases import RIGHT, Case
from voicelab.synthesis import synthesise

_ASSENT = 1  # Its place among a statement's phrases.


@dataclass(frozen=True, slots=True, kw_only=True)
class Trial:
    case: Case
    missed_phrases: tuple[int, ...]
    audio_seconds: float
    cpu_seconds: float


def corpus_trials(
    readings: Sequence[transcripts.Reading], *, wrong: bool, words_model: Path | None = None
) -> Iterator[Trial]:
    strays = sorted({clip.text for reading in readings for phrase in reading for clip in phrase})
    for number, reading in enumerate(readings):
        right, *others = transcripts.cases(reading, strays, random.Random(number))  # noqa: S311
        yield from _try(
            transcripts.recording(reading), [right, *(others if wrong else ())], words_model
        )


def synthetic_trials(
    n_contracts: int, *, voice: str, folder: Path, wrong: bool, words_model: Path | None
) -> Iterator[Trial]:
    """Every second contract has its figures said in any right way, not only the plain one."""
    for number in range(n_contracts):
        rng = random.Random(f"{voice} {number}")  # noqa: S311
        right, *others = _draw_cases(rng)
        statement = right.statement
        text = contracts.another_reading(statement, rng) if number % 2 else statement.spoken
        samples = synthesise(text, voice=voice, folder=folder)
        yield from _try(samples, [right, *(others if wrong else ())], words_model)
        if wrong:
            samples = synthesise(contracts.refusal(statement, rng), voice=voice, folder=folder)
            yield from _try(
                samples, [Case("refusal for “accept”", statement, _ASSENT)], words_model
            )


def summarise(trials: Sequence[Trial]) -> Iterator[str]:
    right = [trial for trial in trials if trial.case.kind == RIGHT]
    yield f"{RIGHT}: {_share([not trial.missed_phrases for trial in right])} accepted"
    for kind in sorted({trial.case.kind for trial in trials} - {RIGHT}):
        own = [trial for trial in trials if trial.case.kind == kind]
        caught = _share([bool(trial.missed_phrases) for trial in own])
        named = sum(trial.case.phrase in trial.missed_phrases for trial in own)
        alone = sum(trial.missed_phrases == (trial.case.phrase,) for trial in own)
        yield f"{kind}: {caught} caught; its phrase named in {named}, and no other in {alone}"
    seconds = sum(trial.audio_seconds for trial in right)
    cpu_ms = 1_000 * MAX_STATEMENT_SECONDS * sum(trial.cpu_seconds for trial in right) / seconds
    yield (
        f"mean length {seconds / len(right):.1f} s; "
        f"CPU {cpu_ms:.0f} ms for each {MAX_STATEMENT_SECONDS} s"
    )


def _draw_cases(rng: random.Random) -> list[Case]:
    while True:
        contract = contracts.Contract.draw(rng)
        try:
            return [Case(RIGHT, contract.statement), *contracts.wrong_cases(contract, rng)]
        except StatementTooLongError:
            continue


def _try(samples: Samples, cases: Iterable[Case], words_model: Path | None) -> Iterator[Trial]:
    load_words(words_model)
    for case in cases:
        with threadpool_limits(1):  # As in the verifier. It puts all the CPU time on this thread.
            started = time.thread_time()
            result = check_statement(samples, case.statement, words_model=words_model)
            cpu_seconds = time.thread_time() - started
        yield Trial(
            case=case,
            missed_phrases=result.missed_phrases,
            audio_seconds=len(samples) / RATE_HZ,
            cpu_seconds=cpu_seconds,
        )


def _share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / len(outcomes):.1%})"
