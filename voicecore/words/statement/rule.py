"""From a reading and its contests to the phrases that were not heard."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.statements import Role
from voicecore.statements.fresh import FRESH_WORDS
from voicecore.statements.numbers import SCALES
from voicecore.words import rule
from voicecore.words.keywords import is_swapped
from voicecore.words.opinion import SecondOpinion
from voicecore.words.rivals import Rival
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

# A contest that ends this near its limit is weighed with the second opinion, if there is one.
_UNSETTLED_NATS, _OPINION_WEIGHT = (-25.0, 80.0), 3.0

# How far the mean fit of some phones may fall below the whole reading's, in nats for each frame.
_PHRASE_SHORTFALL, _WORD_SHORTFALL = 1.5, 2.7
_NAME_SHORTFALL = 2.2  # The dictionary may not say a name as its owner does.
_ENOUGH_PHONES = 6  # Fewer, such as "I am" before an unknown name, say little about a phrase.

# A run of frames that fit worse than this is speech that the text does not have.
_MISFIT, _MOST_STRAY_NATS = -2.0, 70.0
_UNCLEAR_FIT, _STRAY_NATS_BY_FIT = 1.5, 100.0  # An unclear reader has such runs by chance.


def key_words(reading: Reading, script: Sequence[Line]) -> list[int]:
    """Return the places of the long words, but for names and those that have contests."""
    return [
        place
        for place, said in enumerate(reading.words)
        if len(said.phones) >= rule.KEY_PHONES
        and not said.figure
        and not (said.word in FRESH_WORDS and script[said.phrase].role is Role.FRESH)
        and script[said.phrase].role is not Role.NAME
    ]


def missed_phrases(
    reading: Reading,
    script: Sequence[Line],
    *,
    bare: Reading,
    losses: Iterable[Loss],
    rivals: Mapping[int, Sequence[Rival]],
    opinion: SecondOpinion | None,
) -> set[int]:
    """bare: the reading by the HMMs alone. rivals: those of each key word."""
    everything = set(range(len(script)))
    if not all(any(said.phones for said in each.words) for each in (reading, bare)):
        return everything
    usual_fit, bare_fit, words = _usual_fit(reading), _usual_fit(bare), reading.as_text()
    missed = {
        n
        for n, line in enumerate(script)
        if not (_is_heard(reading, n, line, usual_fit) and _stands_alone(bare, n, bare_fit))
    }
    for loss in losses:
        if loss.phrase not in missed and _is_lost(loss, opinion):
            missed.add(loss.phrase)
    for place, own in rivals.items():
        phrase, fit = reading.words[place].phrase, rule.mean_fit(reading.alignment, [place])
        if phrase not in missed and is_swapped(
            words[place], place, own, fit=fit, usual_fit=usual_fit, opinion=opinion
        ):
            missed.add(phrase)
    # The rules above compare parts with the whole, so they pass a reading that is bad throughout.
    is_doubtful = not missed or len(missed) > len(script) / 2
    if is_doubtful and not rule.is_the_sentence(reading.alignment, words, opinion):
        return everything
    return missed


def _is_lost(loss: Loss, opinion: SecondOpinion | None) -> bool:
    excess = loss.nats - _most_loss(loss)
    if opinion and not loss.is_figure and _UNSETTLED_NATS[0] < excess < _UNSETTLED_NATS[1]:
        excess += _OPINION_WEIGHT * opinion.gains(loss.start, loss.stop, [loss.rival])[0]
    return excess > 0


def _most_loss(loss: Loss) -> float:
    if loss.words in NEGATIONS:  # So short a word fits into any breath, so it has to win clearly.
        return -CLEAR_LEAD
    if loss.words in _GREAT_SCALES:  # Nobody swallows these, and a slip is a thousandfold.
        return _MOST_LOSS
    if TWINS.get(loss.words) == loss.rival:
        return _MOST_LOSS_TO_TEEN if "teen" in loss.rival else _MOST_LOSS_OF_TEEN
    return _MOST_LOSS + _MOST_LOSS_BY_PHONE * phones_apart(loss.words, loss.rival)


def _usual_fit(reading: Reading) -> float:
    known = [place for place, said in enumerate(reading.words) if said.phones]
    return rule.mean_fit(reading.alignment, known)


def _stands_alone(reading: Reading, phrase: int, usual_fit: float) -> bool:
    """Whether the phrase is there, with no other speech among its words."""
    alignment, words = reading.alignment, reading.words_of(phrase)
    if not words:
        return False
    frames = slice(words[min(words)].start, words[max(words)].stop)
    unknown = np.isin(alignment.word[frames], [n for n, said in words.items() if not said.phones])
    most_stray = _MOST_STRAY_NATS + _STRAY_NATS_BY_FIT * max(_UNCLEAR_FIT - usual_fit, 0)
    return _largest_run(np.where(unknown, 0, _MISFIT - alignment.fit[frames])) <= most_stray


def _is_heard(reading: Reading, phrase: int, line: Line, usual_fit: float) -> bool:
    alignment, words = reading.alignment, reading.words_of(phrase)
    if not words:
        return False
    known = [place for place, said in words.items() if said.phones]
    shortfall = usual_fit - rule.mean_fit(alignment, known) if known else 0
    shortfall *= min(1, sum(len(said.phones) for said in words.values()) / _ENOUGH_PHONES)
    if line.role is Role.NAME:
        return shortfall <= _NAME_SHORTFALL
    return shortfall <= _PHRASE_SHORTFALL and all(
        usual_fit - rule.mean_fit(alignment, [place]) <= _WORD_SHORTFALL
        for place, said in words.items()
        if len(said.phones) >= rule.KEY_PHONES and not said.figure  # Figures have contests.
    )


def _largest_run(values: Floats) -> float:
    """Return the largest sum of consecutive values."""
    sums = np.concatenate([[0], np.cumsum(values)])
    return float(np.max(sums - np.minimum.accumulate(sums)))
