"""From a reading and its contests to the phrases that were not heard."""

from collections.abc import Iterable, Sequence

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.statements import Role
from voicecore.statements.numbers import SCALES
from voicecore.words import rule
from voicecore.words.alignment import Alignment
from voicecore.words.lexicon import Word
from voicecore.words.statement.contests import CLEAR_LEAD, Loss
from voicecore.words.statement.misreadings import NEGATIONS, TWINS
from voicecore.words.statement.reading import Reading
from voicecore.words.statement.script import Line
from voicecore.words.statement.sounds import phones_apart

# In nats. When a right word loses by chance, it loses more to an unlike word.
_MOST_LOSS, _MOST_LOSS_BY_PHONE = 15.0, 8.0
# A drawn-out "thirty" passes for "thirteen" more easily than the reverse.
_MOST_LOSS_TO_TEEN, _MOST_LOSS_OF_TEEN = 14.0, 5.0
_GREAT_SCALES = SCALES.keys() - {"thousand"}

# How far the mean fit of some phones may fall below the whole reading's, in nats for each frame.
_PHRASE_SHORTFALL, _WORD_SHORTFALL = 1.5, 2.7
_NAME_SHORTFALL = 2.2  # The dictionary may not say a name as its owner does.
_LONG_WORD_PHONES = 5
_ENOUGH_PHONES = 6  # Fewer, such as "I am" before an unknown name, say little about a phrase.

# A run of frames that fit worse than this is speech that the text does not have.
_MISFIT, _MOST_STRAY_NATS = -2.0, 70.0


def missed_phrases(reading: Reading, losses: Iterable[Loss], script: Sequence[Line]) -> set[int]:
    everything = set(range(len(script)))
    known = [place for place, said in enumerate(reading.words) if said.phones]
    if not known:
        return everything
    usual_fit = _mean_fit(reading.alignment, known)
    missed = {loss.phrase for loss in losses if loss.nats > _most_loss(loss)}
    missed |= {n for n, line in enumerate(script) if not _is_heard(reading, n, line, usual_fit)}
    words = [Word(said.word, (said.phones,) if said.phones else ()) for said in reading.words]
    # The rules above compare parts with the whole, so they pass a reading that is bad throughout.
    if not missed and not rule.sentence_margin(reading.alignment, words) > 0:
        return everything
    return missed


def _most_loss(loss: Loss) -> float:
    if loss.words in NEGATIONS:  # So short a word fits into any breath, so it has to win clearly.
        return -CLEAR_LEAD
    if loss.words in _GREAT_SCALES:  # Nobody swallows these, and a slip is a thousandfold.
        return _MOST_LOSS
    if TWINS.get(loss.words) == loss.rival:
        return _MOST_LOSS_TO_TEEN if "teen" in loss.rival else _MOST_LOSS_OF_TEEN
    return _MOST_LOSS + _MOST_LOSS_BY_PHONE * phones_apart(loss.words, loss.rival)


def _is_heard(reading: Reading, phrase: int, line: Line, usual_fit: float) -> bool:
    alignment = reading.alignment
    words = {place: said for place, said in enumerate(reading.words) if said.phrase == phrase}
    if not words:
        return False
    frames = slice(words[min(words)].start, words[max(words)].stop)
    unknown = np.isin(alignment.word[frames], [n for n, said in words.items() if not said.phones])
    if _largest_run(np.where(unknown, 0, _MISFIT - alignment.fit[frames])) > _MOST_STRAY_NATS:
        return False
    known = [place for place, said in words.items() if said.phones]
    shortfall = usual_fit - _mean_fit(alignment, known) if known else 0
    shortfall *= min(1, sum(len(said.phones) for said in words.values()) / _ENOUGH_PHONES)
    if line.role is Role.NAME:
        return shortfall <= _NAME_SHORTFALL
    return shortfall <= _PHRASE_SHORTFALL and all(
        usual_fit - _mean_fit(alignment, [place]) <= _WORD_SHORTFALL
        for place, said in words.items()
        if len(said.phones) >= _LONG_WORD_PHONES and not said.figure  # Figures have contests.
    )


def _mean_fit(alignment: Alignment, places: Sequence[int]) -> float:
    return float(rule.by_phone(alignment, np.isin(alignment.word, places))[0].mean())


def _largest_run(values: Floats) -> float:
    """Return the largest sum of consecutive values."""
    sums = np.concatenate([[0], np.cumsum(values)])
    return float(np.max(sums - np.minimum.accumulate(sums)))
