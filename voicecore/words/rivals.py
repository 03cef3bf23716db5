"""Tries other words in the stretch of speech where a key word was placed.

Every word meets the common words that sound like it. A word of our own prompts also meets the
rest of its slot, since one of those is what a recording of an earlier prompt would hold.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.prompts.vocabulary import SLOTS
from voicecore.words.acoustics import NOISE, SILENCE, AcousticModel, Frames
from voicecore.words.alignment import Alignment, edge_phone
from voicecore.words.lexicon import Word, pronounce
from voicecore.words.model_files import Indices
from voicecore.words.vocabulary import Neighbour, vocabulary

SLOT_MATE = -1

_SLOT_OF = {word.lower(): slot for slot, words in SLOTS.items() for word in words}
_REACH = 2
_MARGIN_FRAMES = 12  # A rival may start or end this much outside the word's own place.
_FINALISTS = 6
_HOPELESS_NATS = -12.0  # A rival this far behind on plain phones is not tried on triphones.


@dataclass(frozen=True, slots=True)
class Rival:
    text: str
    nats: float  # How much better it fits than the word. Negative if the word is ahead.
    rank: int  # As in Neighbour. SLOT_MATE for a word of the same slot.


def best_rivals(
    model: AcousticModel, frames: Frames, alignment: Alignment, words: Sequence[Word], place: int
) -> list[Rival]:
    """Return the few rivals that fit best, the best first."""
    own = words[place].pronunciations
    field = _field(words[place])
    if not field:
        return []
    window, flanks = _surroundings(model, alignment, place)
    chains = [model.plain_states(each) for each in (*own, *(other.phones for other in field))]
    totals = _best_totals(chains, alignment.plain_fits[window], flanks)
    leads = totals[len(own) :] - totals[: len(own)].max()
    best = np.argsort(-leads)[:_FINALISTS]
    leads = leads[best]
    if leads[0] > _HOPELESS_NATS:
        edges = edge_phone(words, place - 1, -1), edge_phone(words, place + 1, 0)
        exact = [model.states(each, *edges) for each in (*own, *(field[n].phones for n in best))]
        senones = np.unique(np.concatenate(exact))
        plain = alignment.plain_fits[window][:, model.plain_places[senones]]
        fits = plain + model.context_gains(frames[window], senones).T
        totals = _best_totals([np.searchsorted(senones, each) for each in exact], fits, flanks)
        leads = totals[len(own) :] - totals[: len(own)].max()
    rivals = [
        Rival(field[n].text, float(lead), field[n].rank)
        for n, lead in zip(best, leads, strict=True)
    ]
    return sorted(rivals, key=lambda rival: -rival.nats)


def is_prompt(words: Sequence[Word]) -> bool:
    """Whether the text has a word of every slot, as our own prompts do."""
    return {_SLOT_OF.get(word.text) for word in words} >= SLOTS.keys()


def _field(word: Word) -> list[Neighbour]:
    slot = map(str.lower, SLOTS.get(_SLOT_OF.get(word.text, ""), ()))
    mates = [
        Neighbour(other, phones, _REACH + 1, SLOT_MATE)
        for other in slot
        if other != word.text
        for phones in pronounce(other)
    ]
    return [*mates, *vocabulary().neighbours(word.text, _REACH)]


def _surroundings(model: AcousticModel, alignment: Alignment, place: int) -> tuple[slice, Floats]:
    """Return the frames around a word, and each one's fit if it comes before or after the word.

    Outside the word's place that is the fit it has now. Inside, it is that of a pause, or of the
    neighbouring sound drawn out.
    """
    span = np.flatnonzero(alignment.word == place)
    window = slice(max(span[0] - _MARGIN_FRAMES, 0), span[-1] + 1 + _MARGIN_FRAMES)
    fits, senones = alignment.plain_fits[window], alignment.senone[window]
    pause = fits[:, model.plain_states((SILENCE, NOISE))].max(axis=1)
    states = model.plain_places[senones]
    aligned = np.where(senones >= 0, fits[np.arange(len(fits)), states], alignment.fit[window])
    start, stop = span[0] - window.start, span[-1] + 1 - window.start
    flanks = np.array([pause, pause])
    for flank, neighbour in zip(flanks, (start - 1, stop), strict=True):
        if 0 <= neighbour < len(fits) and senones[neighbour] >= 0:
            np.maximum(flank, fits[:, states[neighbour]], out=flank)
    flanks[0, :start], flanks[1, stop:] = aligned[:start], aligned[stop:]
    return window, flanks.T


def _best_totals(chains: Sequence[Indices], fits: Floats, flanks: Floats) -> Floats:
    """Viterbi search through all the chains at once, laid end to end, each between the flanks."""
    before, after, wall = np.arange(3)[:, None] + fits.shape[1]
    states = np.concatenate([part for chain in chains for part in (wall, before, chain, after)])
    table = np.column_stack([fits, flanks, np.full(len(fits), -np.inf, np.float32)])
    totals = np.where(states == before, np.float32(0), np.float32(-np.inf))
    moved = totals.copy()
    for frame in table:
        np.maximum(totals[1:], totals[:-1], out=moved[1:])
        np.add(moved, frame.take(states), out=totals)
    ends = np.flatnonzero(states == after)
    return np.asarray(np.maximum(totals[ends], totals[ends - 1]))
