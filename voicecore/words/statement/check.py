"""Whether a recording is a reading of a statement, phrase by phrase."""

from dataclasses import dataclass
from pathlib import Path

from voicecore.audio import Samples
from voicecore.statements import Statement
from voicecore.words.acoustics import acoustic_model
from voicecore.words.check import is_sound
from voicecore.words.features import extract
from voicecore.words.statement import rule
from voicecore.words.statement.contests import losses
from voicecore.words.statement.reading import find_reading
from voicecore.words.statement.script import script_of


@dataclass(frozen=True, slots=True, kw_only=True)
class StatementResult:
    """Phrases are given by their places in Statement.phrases."""

    missed_phrases: tuple[int, ...]
    unchecked_phrases: tuple[int, ...] = ()  # They hold words for which any sound would do.

    @property
    def passed(self) -> bool:
        return not self.missed_phrases


def check_statement(
    samples: Samples, statement: Statement, *, words_model: Path | None = None
) -> StatementResult:
    """Raises BadStatementError if the statement is too long, or has nothing to check."""
    script, model = script_of(statement), acoustic_model()
    features = extract(samples).streams if is_sound(samples) else None
    reading = None if features is None else find_reading(model, features, script)
    if features is None or reading is None:
        return StatementResult(missed_phrases=tuple(range(len(script))))
    missed = rule.missed_phrases(reading, losses(model, features, reading, script), script)
    unchecked = {said.phrase for said in reading.words if not said.phones}
    return StatementResult(
        missed_phrases=tuple(sorted(missed)), unchecked_phrases=tuple(sorted(unchecked))
    )
