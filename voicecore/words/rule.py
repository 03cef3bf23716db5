"""From an alignment to a decision. Any text can be aligned, so the question is how well."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from voicecore.words.acoustics import AcousticModel
from voicecore.words.alignment import Alignment
from voicecore.words.decoys import lead_over_decoys
from voicecore.words.lexicon import Word
from voicecore.words.model_files import Indices

Mask = NDArray[np.bool_]

_CONTENT_PHONES = 5
_LEAST_CONTENT_WORDS = 3

# Fits are in nats for each frame. A phone's is capped, so that no few phones can decide.
_PHONE_FIT_LIMIT = 3.0
_LEAST_WORD_FIT, _WORD_FIT_RANGE = -0.75, 2.0
_LEAST_LEAD = -0.5  # A decoy must win clearly, as it is tried on cruder models.

# Wrong texts score around the chance level, with a spread that narrows as phones are added.
# It stops narrowing where differences between recordings take over.
_CHANCE_SCORE, _SPREAD, _MOST_PHONES = -1.15, 6.2, 64
_UNEVENNESS_WEIGHT = 0.7

# Speech that the text does not account for, as a share of the speech that it does.
_MOST_UNEXPLAINED, _UNEXPLAINED_WEIGHT = 0.4, 0.5
_MISFIT = -2.0
_LEAST_PHONE_FRAMES = 3
_UNKNOWN_WORD_FRAMES = 80


def content_words(words: Sequence[Word]) -> list[int]:
    """Return the places of the long words or, in a text with few, of its longest."""
    known = [place for place, word in enumerate(words) if word.pronunciations]
    known.sort(key=lambda place: -words[place].n_phones)
    n_long = sum(word.n_phones >= _CONTENT_PHONES for word in words)
    return sorted(known[: max(n_long, _LEAST_CONTENT_WORDS)])


def misses_allowed(n_content_words: int) -> int:
    return n_content_words // 3


def missed_words(model: AcousticModel, alignment: Alignment, words: Sequence[Word]) -> list[Word]:
    """Return the content words that fit badly, or that a decoy beats."""
    content = [(words[place], alignment.word == place) for place in content_words(words)]
    fits = [float(by_phone(alignment, frames)[0].mean()) for _, frames in content]
    # More is asked of a reader whose other words are clear.
    least_fit = max(_LEAST_WORD_FIT, float(np.percentile(fits, 75)) - _WORD_FIT_RANGE)
    return [
        word
        for (word, frames), fit in zip(content, fits, strict=True)
        if fit < least_fit
        or lead_over_decoys(model, word, alignment.plain_fits[frames]) < _LEAST_LEAD
    ]


def sentence_margin(alignment: Alignment, words: Sequence[Word]) -> float:
    """Return how far the whole text's score is above the least for a text of its length."""
    known = np.isin(alignment.word, [n for n, word in enumerate(words) if word.pronunciations])
    fits, durations = by_phone(alignment, known)
    unexplained = _unexplained_share(alignment, known)
    if unexplained > _MOST_UNEXPLAINED:  # Or reading out the whole vocabulary would pass.
        return -math.inf
    # A wrong text is made to fit by squeezing some phones and stretching others.
    unevenness = np.log(durations).std()
    score = fits.mean() - _UNEXPLAINED_WEIGHT * unexplained - _UNEVENNESS_WEIGHT * unevenness
    return float(score - _CHANCE_SCORE - _SPREAD / math.sqrt(min(len(fits), _MOST_PHONES)))


def by_phone(alignment: Alignment, frames: Mask) -> tuple[NDArray[np.float64], Indices]:
    """Return the mean fit and the number of frames of each phone within `frames`."""
    phones = _number_phones(alignment, frames)
    durations = np.bincount(phones)
    fits = np.bincount(phones, alignment.fit[frames]) / durations
    return np.clip(fits, -_PHONE_FIT_LIMIT, _PHONE_FIT_LIMIT), durations


def _number_phones(alignment: Alignment, frames: Mask) -> Indices:
    keys = alignment.word[frames] * (alignment.phone.max() + 1) + alignment.phone[frames]
    return np.unique(keys, return_inverse=True)[1]


def _unexplained_share(alignment: Alignment, known: Mask) -> float:
    """Other speech can hide in pauses, in stretched phones and in unknown words."""
    misfits = alignment.fit < _MISFIT
    in_pauses = np.sum(misfits & (alignment.word < 0))
    in_each_phone = np.bincount(_number_phones(alignment, known), misfits[known])
    in_phones = np.maximum(in_each_phone - _LEAST_PHONE_FRAMES, 0).sum()
    by_unknown_word = np.bincount(alignment.word[~known & (alignment.word >= 0)])
    in_unknown_words = np.maximum(by_unknown_word - _UNKNOWN_WORD_FRAMES, 0).sum()
    return float((in_pauses + in_phones + in_unknown_words) / (known.sum() - in_phones))
