"""From a reading and its contests to the phrases that were not heard."""

from collections.abc import Iterable

from voicecore.words import rule
from voicecore.words.lexicon import Word
from voicecore.words.statement.contests import Loss
from voicecore.words.statement.misreadings import Slip
from voicecore.words.statement.reading import Reading

_MOST_LOSS = 50.0
_MOST_TWIN_LOSS = 25.0  # "Fifteen" and "fifty" differ in one sound, so less can be lost.


def missed_phrases(reading: Reading, losses: Iterable[Loss], n_phrases: int) -> set[int]:
    missed = set(range(n_phrases)) - {said.phrase for said in reading.words}
    for loss in losses:
        is_twin = loss.misreading.slip is Slip.TWIN
        if loss.nats > (_MOST_TWIN_LOSS if is_twin else _MOST_LOSS):
            missed.add(reading.words[loss.place].phrase)
    words = [Word(said.word, (said.phones,) if said.phones else ()) for said in reading.words]
    if not missed and not (
        any(w.pronunciations for w in words) and rule.sentence_margin(reading.alignment, words) > 0
    ):
        return set(range(n_phrases))
    return missed
