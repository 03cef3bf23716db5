"""CPU time of a voice check, beside the bare fp32 CAM++ embedding and PyTorch on the same clips."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import TypeVar

from benchmarks import material
from benchmarks.material import Speaker, seconds_of
from benchmarks.pytorch_cost import NoBaselineError, pytorch_cost
from benchmarks.targets import against
from voicecore import checks
from voicecore.audio import decode_wav, encode_wav
from voicecore.checks import Take
from voicecore.dsp.spectra import log_mel, power_spectra
from voicecore.engines import Engine, load_engine
from voicecore.engines.neural import NeuralEmbedder
from voicecore.errors import EnrolmentRefusedError
from voicecore.voiceprints import Voiceprint

_SPEAKERS = 12
_LONG_SECONDS = (15, 30, 60)
_LONG_READERS = 3
_PYTORCH_CLIPS = 10

T = TypeVar("T")


@dataclass(frozen=True, slots=True, kw_only=True)
class Timing:
    take: Take
    check_ms: float
    decode_ms: float
    bare_ms: float  # Zero with no CAM++ file.
    stopped_early: bool


def main() -> None:
    weights, speakers = material.speaker_model(), material.speakers(_SPEAKERS)
    bare = NeuralEmbedder(weights) if weights else None
    checks.warm_up(words_model := material.words_model())
    print(f"Mean CPU time on one core, over a seeded sample of {len(speakers)} speakers.")
    print("A check is quality, spoof, words and speaker. One that stops early is charged for the")
    print("speaker too. Decoding is of the 48 kHz WAV that a browser sends.")
    print(f"The words check has {'its' if words_model else 'no'} second opinion.")
    for name in ("neural", "builtin") if weights else ("builtin",):
        engine = load_engine(name, speaker_model=weights, words_model=words_model)
        enrolled = _enrol(engine, speakers)
        lengths = [[(print_, take) for print_, each in enrolled for take in each.logins]]
        lengths += [
            [(print_, each.reading(seconds)) for print_, each in enrolled[:_LONG_READERS]]
            for seconds in _LONG_SECONDS
        ]
        _time(engine, bare, *lengths[0][0])  # Only to warm up.
        rows = [[_time(engine, bare, *trial) for trial in trials] for trials in lengths]
        _print_table(name, rows)
        if name == "neural" and weights:
            _print_targets(rows, [print_ for print_, _ in enrolled], weights)


def _enrol(engine: Engine, speakers: Sequence[Speaker]) -> list[tuple[Voiceprint, Speaker]]:
    enrolled = []
    for speaker in speakers:
        try:
            enrolled.append((checks.enrol(engine, speaker.enrolment), speaker))
        except EnrolmentRefusedError as refusal:
            print(f"One speaker failed to enrol, and is left out: {refusal.reason}.")
    return enrolled


def _time(engine: Engine, bare: NeuralEmbedder | None, print_: Voiceprint, take: Take) -> Timing:
    upload = encode_wav(take.samples, rate_hz=material.UPLOAD_RATE_HZ)
    samples, decode_ms = _timed(lambda: decode_wav(upload, max_seconds=60))
    result, check_ms = _timed(lambda: checks.verify(engine, print_, samples, text=take.text))
    if stopped_early := result.score is None:
        check_ms += _timed(lambda: checks.verify(engine, print_, samples, text=None))[1]
    banks = log_mel(power_spectra(samples), 80)
    return Timing(
        take=take,
        check_ms=check_ms,
        decode_ms=decode_ms,
        bare_ms=_timed(lambda: bare.run_network(banks))[1] if bare else 0,
        stopped_early=stopped_early,
    )


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.process_time()
    return work(), 1_000 * (time.process_time() - start)


def _print_table(name: str, rows: Sequence[Sequence[Timing]]) -> None:
    print(f"\n{name:8}  clips  early  length  decoding     check  a second      bare  ratio")
    for row in rows:
        check_ms, bare_ms = mean(t.check_ms for t in row), mean(t.bare_ms for t in row)
        print(
            f"{len(row):15}{sum(t.stopped_early for t in row):7}"
            f"{mean(seconds_of(t.take) for t in row):6.1f} s"
            f"{mean(t.decode_ms for t in row):7.0f} ms{check_ms:7.0f} ms"
            f"{_ms_a_second(row):7.1f} ms"
            + (f"{bare_ms:7.0f} ms{check_ms / bare_ms:7.2f}" if bare_ms else ""),
            flush=True,
        )


def _print_targets(
    rows: Sequence[Sequence[Timing]], voiceprints: Sequence[Voiceprint], weights: Path
) -> None:
    logins, longest = rows[0], rows[-1]
    check_ms = mean(each.check_ms for each in logins)
    print()
    ratio = check_ms / mean(each.bare_ms for each in logins)
    print(against("A 6 s check over the bare embedding", ratio, at_most=2))
    growth = _ms_a_second(longest) / _ms_a_second(logins)
    print(f"A second of the longest readings costs {growth:.2f} times a second of a 6 s one.")
    size = max(len(each.to_bytes()) for each in voiceprints) / 1_000
    print(against("The largest voiceprint, in kB", size, at_most=64))
    spread = logins[:: max(1, len(logins) // _PYTORCH_CLIPS)][:_PYTORCH_CLIPS]
    try:
        cost = pytorch_cost(weights, [each.take.samples for each in spread])
    except NoBaselineError as error:
        print(f"PyTorch was not measured. {error}")
        return
    print(
        f"PyTorch, on {len(spread)} of the 6 s clips: CAM++ {cost.speaker_ms:.0f} ms, "
        f"whisper-tiny {cost.words_ms:.0f} ms."
    )
    share = check_ms / (cost.speaker_ms + cost.words_ms)
    print(against("A 6 s check over those two", share, at_most=0.2))


def _ms_a_second(row: Sequence[Timing]) -> float:
    return sum(each.check_ms for each in row) / sum(seconds_of(each.take) for each in row)


if __name__ == "__main__":
    main()
