"""The checks on files, a report each. A bad file gets a report too, and stops no other."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from voicecore import checks
from voicecore.audio import RATE_HZ, decode_file
from voicecore.engines import load_engine
from voicecore.errors import AudioTooLongError, BadAudioError
from voicecore.results import Outcome, Reason
from voicecore.voiceprints import Voiceprint

Report = dict[str, Any]  # One line of `--json`.


@dataclass(frozen=True, slots=True)
class FileVerifier:
    """Can be sent to a worker process, which then loads the engine once for itself."""

    voiceprint: Voiceprint
    speaker_model: Path | None
    text: str | None
    words_model: Path | None = None

    def __call__(self, path: str) -> Report:
        report = {"path": path, "seconds": None, "outcome": Outcome.CANNOT_TELL, "score": None}
        try:
            samples = decode_file(Path(path))
        except (BadAudioError, AudioTooLongError) as error:
            return report | _explain(error)
        engine = load_engine(
            self.voiceprint.engine, speaker_model=self.speaker_model, words_model=self.words_model
        )
        result = checks.verify(engine, self.voiceprint, samples, text=self.text)
        return report | {
            "seconds": round(len(samples) / RATE_HZ, 3),
            "outcome": result.outcome,
            "score": None if result.score is None else round(result.score, 4),
            **_explain(result.reason),
        }


def inspect_file(path: str, *, text: str | None, words_model: Path | None = None) -> Report:
    try:
        samples = decode_file(Path(path))
    except (BadAudioError, AudioTooLongError) as error:
        unknown = {"seconds": None, "usable": False, "spoof": None, "words": None}
        return {"path": path, **unknown, **_explain(error)}
    found = checks.inspect(samples, text=text, words_model=words_model)
    return {
        "path": path,
        "seconds": round(found.seconds, 3),
        "usable": found.usable,
        "spoof": found.spoof,
        "words": found.words,
        **_explain(found.fault),
    }


def _explain(cause: Reason | BadAudioError | AudioTooLongError | None) -> Report:
    if isinstance(cause, Exception):
        return {"reason": cause.code, "advice": None, "error": str(cause)}
    return {"reason": cause, "advice": cause.advice if cause else None, "error": None}
