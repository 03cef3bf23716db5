"""Sets each word that matters against its misreadings, in the speech around it.

Its two neighbours take part, so that they can close up over a word that was dropped, or make room
for one that was added.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.words.acoustics import SILENCE, AcousticModel
from voicecore.words.lexicon import Phones
from voicecore.words.search import PAUSE, UNKNOWN_WORD, state_fits
from voicecore.words.statement.misreadings import Misreading, misreadings
from voicecore.words.statement.reading import Reading, Said
from voicecore.words.statement.script import Line, sounds_of

_BREAK_FRAMES = 8  # Words further apart than this do not colour each other.
_MARGIN_FRAMES = 40  # Of the pause beyond each neighbour.


@dataclass(frozen=True, slots=True, kw_only=True)
class Loss:
    """A misreading that fits the speech better than the right word does."""

    place: int  # In Reading.words.
    misreading: Misreading
    nats: float


def losses(
    model: AcousticModel, features: Floats, reading: Reading, script: Sequence[Line]
) -> Iterator[Loss]:
    first = 0
    for number, line in enumerate(script):
        phrase = [said for said in reading.words if said.phrase == number]
        words = [said.word for said in phrase]
        for place, said in enumerate(phrase):
            rivals = misreadings(phrase, place, line.role) if said.phones else []
            gains = _gains(model, features, reading.words, first + place, rivals)
            for rival, nats in zip(rivals, gains, strict=True):
                text = [*words[:place], *rival.words, *words[place + 1 :]]
                if nats > 0 and not line.lattice.accepts(text):
                    yield Loss(place=first + place, misreading=rival, nats=nats)
        first += len(phrase)


def _gains(
    model: AcousticModel,
    features: Floats,
    words: Sequence[Said],
    place: int,
    rivals: Sequence[Misreading],
) -> list[float]:
    """Return how much better each rival fits than the word does, in nats."""
    if not rivals:
        return []
    said = words[place]
    before, after = words[max(place - 1, 0) : place], words[place + 1 : place + 2]
    left = [sound for each in before for sound in (each.phones, *_break(each, said))]
    right = [sound for each in after for sound in (*_break(said, each), each.phones)]
    chains, owners = [], []
    for owner, middle in enumerate([(said.word,), *(rival.words for rival in rivals)]):
        for sounds in product(*map(sounds_of, middle)):
            chains.append(_chain(model, [*left, *sounds, *right]))
            owners.append(owner)
    start = words[place - 2].stop if place > 1 else 0
    stop = words[place + 2].start if place + 2 < len(words) else features.shape[1]
    if before:
        start = max(start, before[0].start - _MARGIN_FRAMES)
    if after:
        stop = min(stop, after[0].stop + _MARGIN_FRAMES)
    best = np.full(len(rivals) + 1, -np.inf)
    np.maximum.at(best, owners, _best_totals(model, features[:, start:stop], chains))
    return [float(total - best[0]) for total in best[1:]]


def _break(first: Said, second: Said) -> list[Phones]:
    return [(SILENCE,)] if second.start - first.stop > _BREAK_FRAMES else []


def _chain(model: AcousticModel, words: Sequence[Phones]) -> list[int]:
    """Return the senones of words in a row, with a pause around each."""
    edges = [(SILENCE,), *(phones or (SILENCE,) for phones in words), (SILENCE,)]
    chain = [PAUSE]
    for place, phones in enumerate(words):
        if phones != (SILENCE,):
            chain += _states(model, phones, edges[place][-1], edges[place + 2][0])
            chain.append(PAUSE)
    return chain


@lru_cache(maxsize=16_384)
def _states(model: AcousticModel, phones: Phones, before: str, after: str) -> list[int]:
    return model.states(phones, before, after).tolist() if phones else UNKNOWN_WORD


def _best_totals(model: AcousticModel, features: Floats, chains: Sequence[list[int]]) -> Floats:
    """Viterbi search through all the chains at once, laid end to end with a wall before each."""
    sizes = np.array([len(chain) + 1 for chain in chains])
    ends = np.cumsum(sizes) - 1
    walls = ends - sizes + 1
    states = np.array([senone for chain in chains for senone in (PAUSE, *chain)])
    senones, columns = np.unique(states, return_inverse=True)
    fits = np.ascontiguousarray(state_fits(model, features, senones)[0].T)
    # A pause may be jumped over, but a wall may not.
    landings = np.setdiff1d(np.flatnonzero(states[:-1] == PAUSE) + 1, [*walls, *(walls + 1)])
    totals = np.full(len(states), -np.inf, np.float32)
    totals[walls] = 0
    for frame in fits:
        jumps = totals[landings - 2]
        totals[1:] = np.maximum(totals[1:], totals[:-1])
        totals[landings] = np.maximum(totals[landings], jumps)
        totals += frame.take(columns)
        totals[walls] = -np.inf
    return np.asarray(np.maximum(totals[ends], totals[ends - 1]))
