"""Whether a recording is a reading of a statement, phrase by phrase."""

from dataclasses import dataclass
from pathlib import Path

from voicecore.audio import Samples
from voicecore.statements import Statement
from voicecore.words.acoustics import Frames, acoustic_model
from voicecore.words.alignment import word_spans
from voicecore.words.check import is_sound
from voicecore.words.features import extract
from voicecore.words.opinion import SecondOpinion
from voicecore.words.rivals import best_rivals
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
    unheard = StatementResult(missed_phrases=tuple(range(len(script))))
    if not is_sound(samples):
        return unheard
    features = extract(samples)
    frames = model.frames(features)
    # Both networks gloss over a hurried word. So figures, and speech that the text does not have,
    # are judged on a second reading, by the HMMs alone.
    bare_frames = Frames(frames.streams, None)
    reading, bare = find_reading(model, frames, script), find_reading(model, bare_frames, script)
    if reading is None or bare is None:
        return unheard
    texts, spans = [said.word for said in reading.words], word_spans(reading.alignment, features)
    opinion = SecondOpinion(words_model, samples, texts, spans) if words_model else None
    words = reading.as_text()
    rivals = {
        place: best_rivals(model, frames, reading.alignment, words, place)
        for place in rule.key_words(reading, script)
    }
    lost = [
        *losses(model, bare_frames, bare, script, figures=True),
        *losses(model, frames, reading, script, figures=False),
    ]
    missed = rule.missed_phrases(
        reading, script, bare=bare, losses=lost, rivals=rivals, opinion=opinion
    )
    unchecked = {said.phrase for said in reading.words if not said.phones}
    return StatementResult(
        missed_phrases=tuple(sorted(missed)), unchecked_phrases=tuple(sorted(unchecked))
    )
