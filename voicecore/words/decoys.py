"""Tries other words in the stretch of speech where a prompted word was placed.

A word of our own prompts meets every other word of its slot, since one of those is what a
recording of an earlier prompt would hold. Any other word meets prompt words of about its length.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from voicecore.dsp.spectra import Floats
from voicecore.prompts.vocabulary import SLOTS
from voicecore.words.acoustics import AcousticModel
from voicecore.words.lexicon import Phones, Word, pronounce

_SLOT_OF = {word.lower(): slot for slot, words in SLOTS.items() for word in words}
_N_DECOYS = 32


def lead_over_decoys(model: AcousticModel, word: Word, plain_fits: Floats) -> float:
    """Return how much better the word fits than its best decoy, in nats for each frame.

    plain_fits: the word's frames of Alignment.plain_fits.
    """
    slot = _SLOT_OF.get(word.text)
    candidates = _slot_words(slot) if slot else _words_of_about(word.n_phones)
    decoys = [phones for phones in candidates if phones not in word.pronunciations]
    totals = _best_totals(model, [*word.pronunciations, *decoys], plain_fits)
    own, others = np.split(totals, [len(word.pronunciations)])
    return float(own.max() - others.max()) / len(plain_fits)


@cache
def _slot_words(slot: str) -> list[Phones]:
    return [phones for word in SLOTS[slot] for phones in pronounce(word.lower())]


@cache
def _words_of_about(n_phones: int) -> list[Phones]:
    everything = [pronounce(word)[0] for word in _SLOT_OF]
    return sorted(everything, key=lambda phones: abs(len(phones) - n_phones))[:_N_DECOYS]


def _best_totals(model: AcousticModel, words: Sequence[Phones], plain_fits: Floats) -> Floats:
    """Viterbi search through all the words at once, laid end to end with a wall before each."""
    chains = [model.plain_states(phones) for phones in words]
    sizes = np.array([len(chain) for chain in chains])
    starts = np.cumsum(sizes) - sizes
    walls = starts + np.arange(len(chains))
    fits = plain_fits[:, np.insert(np.concatenate(chains), starts, 0)]
    fits[:, walls] = -np.inf
    totals = np.full(fits.shape[1], -np.inf, np.float32)
    totals[walls] = 0
    for frame in fits:
        totals[1:] = np.maximum(totals[1:], totals[:-1])
        totals += frame
    return np.asarray(totals[walls + sizes])
