"""What runs inside a worker. Speech libraries load there, and never in the web process."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bca.protocol.messages import MAX_TAKE_SECONDS, Finding
from voicecore.errors import EnrolmentRefusedError
from voicecore.memory import make_room, settle_memory
from voicecore.statements import MAX_READING_SECONDS, Statement

if TYPE_CHECKING:
    from voicecore.audio import Samples
    from voicecore.engines import Engine

_ANALYSIS_MB_A_SECOND = 1.5


@dataclass(frozen=True, slots=True)
class EngineChoice:
    name: str
    speaker_model: Path | None
    words_model: Path | None = None

    def load(self) -> "Engine":
        """Return the engine, with every model that its checks use loaded."""
        from voicecore import checks
        from voicecore.engines import load_engine

        engine = load_engine(
            self.name, speaker_model=self.speaker_model, words_model=self.words_model
        )
        checks.warm_up(self.words_model)
        settle_memory()
        return engine


@dataclass(frozen=True, slots=True)
class Scored:
    """All that leaves a worker. The audio stays behind."""

    finding: Finding
    reason: str | None = None
    faulty_takes: tuple[int, ...] = ()
    voiceprint: bytes | None = None  # A new enrolment, or an adapted login copy.
    missed_phrases: tuple[int, ...] = ()
    unchecked_phrases: tuple[int, ...] = ()
    score: float | None = None  # Kept for an inspection ticket only.


def start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    # One check uses one core. Set before numpy loads, which is when it is read.
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def warm_up(engine: EngineChoice) -> None:
    """Each model must pass its self-test as it loads."""
    engine.load()


def enrol(engine: EngineChoice, wavs: list[bytes], prompts: Sequence[str]) -> Scored:
    """Empties `wavs`, the worker's own copy of up to 16 MB."""
    from voicecore import checks

    takes = [
        checks.Take(_decode(wav, MAX_TAKE_SECONDS), prompt)
        for wav, prompt in zip(wavs, prompts, strict=True)
    ]
    wavs.clear()
    try:
        voiceprint = checks.enrol(engine.load(), takes)
    except EnrolmentRefusedError as refusal:
        return Scored(Finding.CANNOT_TELL, refusal.reason, refusal.faulty_takes)
    return Scored(Finding.ACCEPT, voiceprint=voiceprint.to_bytes())


def verify(engine: EngineChoice, voiceprint: bytes, wav: bytes, prompt: str) -> Scored:
    from voicecore import checks
    from voicecore.voiceprints import Voiceprint

    samples = _decode(wav, MAX_TAKE_SECONDS)
    result = checks.verify(engine.load(), Voiceprint.from_bytes(voiceprint), samples, text=prompt)
    return Scored(Finding(result.outcome), result.reason, score=result.score)


def verify_adapting(
    engine: EngineChoice, voiceprint: bytes, login_copy: bytes, wav: bytes, prompt: str
) -> Scored:
    from voicecore import checks
    from voicecore.voiceprints import Voiceprint

    samples = _decode(wav, MAX_TAKE_SECONDS)
    enrolled, login = Voiceprint.from_bytes(voiceprint), Voiceprint.from_bytes(login_copy)
    result, adapted = checks.verify_adapting(engine.load(), enrolled, login, samples, text=prompt)
    changed = adapted.to_bytes() if adapted else None
    return Scored(Finding(result.outcome), result.reason, voiceprint=changed)


def verify_statement(engine: EngineChoice, voiceprint: bytes, wav: bytes, statement: str) -> Scored:
    from voicecore import checks
    from voicecore.voiceprints import Voiceprint

    samples = _decode(wav, MAX_READING_SECONDS)
    result = checks.verify_statement(
        engine.load(), Voiceprint.from_bytes(voiceprint), samples, Statement.from_json(statement)
    )
    return Scored(
        Finding(result.outcome),
        result.reason,
        missed_phrases=result.missed_phrases,
        unchecked_phrases=result.unchecked_phrases,
    )


def _decode(wav: bytes, max_seconds: float) -> "Samples":
    from voicecore.audio import RATE_HZ, decode_wav

    samples = decode_wav(wav, max_seconds=max_seconds)
    make_room(_ANALYSIS_MB_A_SECOND * len(samples) / RATE_HZ)
    return samples
