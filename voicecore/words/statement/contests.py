"""Sets each word that matters against its misreadings, in the speech around it.

Its two neighbours take part, so that they can close up over a word that was dropped, or make room
for one that was added.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.words.acoustics import SILENCE, AcousticModel, Frames
from voicecore.words.lexicon import Phones
from voicecore.words.search import PAUSE, UNKNOWN_WORD, state_fits
from voicecore.words.statement.misreadings import contests, is_figure
from voicecore.words.statement.reading import Reading, Said
from voicecore.words.statement.script import Line
from voicecore.words.statement.sounds import sounds_of

CLEAR_LEAD = 15.0  # In nats. A rival that is further behind is not reported.

_BREAK_FRAMES = 8  # Words further apart than this do not colour each other.
_MARGIN_FRAMES = 40  # Of the pause beyond each neighbour.


@dataclass(frozen=True, slots=True, kw_only=True)
class Loss:
    """A misreading that fits the speech better than the right words do, or nearly as well."""

    phrase: int
    words: str
    rival: str
    nats: float  # Negative if the right words were ahead.
    start: int  # The right words' places in the reading.
    stop: int
    is_figure: bool


def losses(
    model: AcousticModel, frames: Frames, reading: Reading, script: Sequence[Line], *, figures: bool
) -> Iterator[Loss]:
    """figures: whether to hold the contests of figures and number words, or all the others."""
    first = 0
    for number, line in enumerate(script):
        phrase = [said for said in reading.words if said.phrase == number]
        words = [said.word for said in phrase]
        for contest in contests(phrase, line.role):
            start, stop = contest.start, contest.stop
            if any(map(is_figure, phrase[start:stop])) != figures:
                continue
            gains = _gains(
                model, frames, reading.words, first + start, first + stop, contest.rivals
            )
            for rival, nats in zip(contest.rivals, gains, strict=True):
                text = [*words[:start], *rival.split(), *words[stop:]]
                if nats > -CLEAR_LEAD and not line.lattice.accepts(text):
                    right = " ".join(words[start:stop])
                    yield Loss(
                        phrase=number,
                        words=right,
                        rival=rival,
                        nats=nats,
                        start=first + start,
                        stop=first + stop,
                        is_figure=figures,
                    )
        first += len(phrase)


def _gains(
    model: AcousticModel,
    frames: Frames,
    words: Sequence[Said],
    start: int,
    stop: int,
    rivals: Sequence[str],
) -> list[float]:
    """Return how much better each rival fits than words[start:stop] do, in nats."""
    own = words[start:stop]
    before, after = words[max(start - 1, 0) : start], words[stop : stop + 1]
    left = [sound for each in before for sound in (each.phones, *_break(each, own[0]))]
    right = [sound for each in after for sound in (*_break(own[-1], each), each.phones)]
    chains, owners = [], []
    for owner, middle in enumerate([[said.word for said in own], *map(str.split, rivals)]):
        for sounds in product(*map(sounds_of, middle)):
            chains.append(_chain(model, [*left, *sounds, *right]))
            owners.append(owner)
    best = np.full(len(rivals) + 1, -np.inf)
    np.maximum.at(best, owners, _best_totals(model, frames[_around(words, start, stop)], chains))
    return [float(total - best[0]) for total in best[1:]]


def _around(words: Sequence[Said], start: int, stop: int) -> slice:
    """Return the frames of some words and their neighbours, with some of the pause beyond."""
    first = words[start - 2].stop if start > 1 else 0
    last = words[stop + 1].start if stop + 1 < len(words) else sys.maxsize
    if start > 0:
        first = max(first, words[start - 1].start - _MARGIN_FRAMES)
    if stop < len(words):
        last = min(last, words[stop].stop + _MARGIN_FRAMES)
    return slice(first, last)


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


def _best_totals(model: AcousticModel, frames: Frames, chains: Sequence[list[int]]) -> Floats:
    """Viterbi search through all the chains at once, laid end to end with a wall before each."""
    sizes = np.array([len(chain) + 1 for chain in chains])
    ends = np.cumsum(sizes) - 1
    walls = ends - sizes + 1
    states = np.array([senone for chain in chains for senone in (PAUSE, *chain)])
    senones, columns = np.unique(states, return_inverse=True)
    fits = np.ascontiguousarray(state_fits(model, frames, senones)[0].T)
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
