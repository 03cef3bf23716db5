"""Checks a second through HTTP on two cores and on one, and each process's peak memory."""

import os
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import TYPE_CHECKING

from bca.protocol.messages import MAX_TAKE_SECONDS, Category, Finding
from benchmarks import material
from benchmarks.costs import cpu_s_of, descendants, peak_mib
from benchmarks.instance import throwaway_instance
from benchmarks.material import Speaker
from benchmarks.targets import against
from voicecore.checks import Take

if TYPE_CHECKING:
    from benchmarks.verifier_load import Load, Use

_SPEAKERS = 4
_CHECKS_PER_CORE = 80
_CLIENTS_PER_CORE = 3  # Enough that a worker never waits for an upload.
_LONGEST_ENROLMENT = 5  # Takes of 30 s that fit in an upload.


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    per_second: float
    accepted: int
    verifier_ms: float  # CPU for a check, in all of its processes.
    load_ms: float


def main() -> None:
    if not hasattr(os, "sched_getaffinity") or len(cores := sorted(os.sched_getaffinity(0))) < 2:
        sys.exit("This benchmark needs Linux and two cores.")
    weights, speakers = material.speaker_model(), material.speakers(_SPEAKERS)
    words_model = material.words_model()
    with throwaway_instance(), tempfile.TemporaryDirectory(prefix="sayso-bench-") as folder:
        from benchmarks.lone_verifier import LoneVerifier
        from benchmarks.verifier_load import Load

        verifier = LoneVerifier(Path(folder), weights, words_model)
        load = Load(verifier)
        print(f"A verifier alone, on the {verifier.engine} engine. A check is an upload of 6 s at")
        print("48 kHz and a verdict request. The load generator shares the verifier's cores.\n")
        print("cores  checks  accepted  a second  CPU a check: verifier  generator")
        with verifier.serving(cores[:2]) as pid:
            _enrol(load, [speaker.enrolment for speaker in speakers])
            two = _run(load, speakers, pid, n_cores=2)
        with verifier.serving(cores[:1]) as pid:
            one = _run(load, speakers, pid, n_cores=1)
            usual = _peaks_mb(pid)
            _send_the_heaviest(load, speakers[0])
            heaviest = _peaks_mb(pid)
    print(f"\n{against('Two cores over one', two.per_second / one.per_second, at_least=1.8)}")
    for after, peaks in (("those checks", usual), ("the longest check and enrolment", heaviest)):
        listed = ", ".join(f"{name} {peak:.0f} MB" for name, peak in peaks.items())
        print(f"Peak resident memory after {after}: {listed}.")
    print(against("The largest process, in MB", max(heaviest.values()), at_most=400))


def _peaks_mb(pid: int) -> dict[str, float]:
    """Of a verifier with one worker. Python's own small tracker of semaphores is left out."""
    own = [p for p in descendants(pid) if b"resource_tracker" not in (p / "cmdline").read_bytes()]
    names = ("supervisor", "web", "worker")
    return {name: peak_mib(each) * 2**20 / 1e6 for name, each in zip(names, own, strict=True)}


def _enrol(load: "Load", enrolments: Sequence[Sequence[Take]]) -> None:
    uses = [load.prepare(Category.ENROL, n, takes) for n, takes in enumerate(enrolments)]
    for verdict in load.send(uses, at_once=2):
        if verdict.finding != Finding.ACCEPT:
            sys.exit(f"An enrolment was refused, so its checks would be free: {verdict.reason}.")


def _run(load: "Load", speakers: Sequence[Speaker], pid: int, *, n_cores: int) -> Run:
    clients = _CLIENTS_PER_CORE * n_cores
    load.send(_checks(load, speakers, 2 * clients), at_once=clients)  # Only to warm up.
    uses = [use for _ in range(n_cores) for use in _checks(load, speakers, _CHECKS_PER_CORE)]
    before = time.perf_counter(), cpu_s_of(descendants(pid)), time.process_time()
    verdicts = load.send(uses, at_once=clients)
    run = Run(
        per_second=len(uses) / (time.perf_counter() - before[0]),
        accepted=sum(verdict.finding == Finding.ACCEPT for verdict in verdicts),
        verifier_ms=1_000 * (cpu_s_of(descendants(pid)) - before[1]) / len(uses),
        load_ms=1_000 * (time.process_time() - before[2]) / len(uses),
    )
    print(
        f"{n_cores:5}{len(uses):8}{run.accepted:10}{run.per_second:10.1f}"
        f"{run.verifier_ms:20.0f} ms{run.load_ms:8.1f} ms",
        flush=True,
    )
    return run


def _checks(load: "Load", speakers: Sequence[Speaker], count: int) -> list["Use"]:
    logins = [(n, take) for n, speaker in enumerate(speakers) for take in speaker.logins]
    return [load.prepare(Category.VERIFY, n, [take]) for n, take in islice(cycle(logins), count)]


def _send_the_heaviest(load: "Load", speaker: Speaker) -> None:
    longest = speaker.reading(MAX_TAKE_SECONDS)
    misread = Take(longest.samples, speaker.enrolment[0].text)
    uses = [load.prepare(Category.VERIFY, 0, [take]) for take in (longest, misread)]
    load.send([*uses, load.prepare(Category.ENROL, 0, [longest] * _LONGEST_ENROLMENT)], at_once=1)


if __name__ == "__main__":
    main()
