"""From an alignment to a decision. Any text can be aligned, so the question is how well."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from voicecore.words.alignment import Alignment
from voicecore.words.lexicon import Word
from voicecore.words.model_files import Indices
from voicecore.words.opinion import SecondOpinion
from voicecore.words.rivals import SLOT_MATE, Rival

Mask = NDArray[np.bool_]

KEY_PHONES = 5
_LEAST_CONTENT_WORDS = 3

# Fits are in nats for each frame. A phone's is capped, so that no few phones can decide.
_PHONE_FIT_LIMIT = 3.0
_LEAST_WORD_FIT, _WORD_FIT_RANGE = -1.0, 2.0
_MOST_LOSS = 0.5

# Wrong texts score around the chance level, with a spread that narrows as phones are added.
# It stops narrowing where differences between recordings take over.
_CHANCE_FIT, _MOST_PHONES = -1.2, 64
_UNEVENNESS_WEIGHT = 0.15
_ENOUGH_ALONE = 7.3

# A score between these two is unsettled, and is weighed with the second opinion if there is one.
_LEAST_SCORE, _SURE_SCORE = 3.5, 8.5
_LETTER_WEIGHT, _ENOUGH_TOGETHER = 7.5, -19.5

# Words that were left out are placed all the same, as phones that are brief and fit badly.
_RUSHED_FRAMES, _MOST_RUSHED = 4, 0.3

# Speech that the text does not account for, as a share of the speech that it does.
_MOST_UNEXPLAINED, _UNEXPLAINED_WEIGHT = 0.4, 0.8
_MISFIT = -2.0
_LEAST_PHONE_FRAMES = 3
_UNKNOWN_WORD_FRAMES = 80


def content_words(words: Sequence[Word]) -> list[int]:
    """Return the places of the long words or, in a text with few, of its longest."""
    known = [place for place, word in enumerate(words) if word.pronunciations]
    known.sort(key=lambda place: -words[place].n_phones)
    n_long = sum(word.n_phones >= KEY_PHONES for word in words)
    return sorted(known[: max(n_long, _LEAST_CONTENT_WORDS)])


def misses_allowed(n_content_words: int) -> int:
    return n_content_words // 3


def unclear_words(
    alignment: Alignment, fits: Mapping[int, float], rivals: Mapping[int, Sequence[Rival]]
) -> set[int]:
    """Return the content words that fit badly, or that a word of the same slot clearly beats."""
    # More is asked of a reader whose other words are clear.
    clearest = float(np.percentile(list(fits.values()), 75))
    least_fit = max(_LEAST_WORD_FIT, clearest - _WORD_FIT_RANGE)
    return {
        place
        for place, fit in fits.items()
        if fit < least_fit
        or any(
            rival.rank == SLOT_MATE and rival.nats > _MOST_LOSS * np.sum(alignment.word == place)
            for rival in rivals[place]
        )
    }


def is_the_sentence(
    alignment: Alignment, words: Sequence[Word], opinion: SecondOpinion | None
) -> bool:
    score = sentence_score(alignment, words)
    if opinion is None or not _LEAST_SCORE < score <= _SURE_SCORE:
        return score > _ENOUGH_ALONE
    return score - _LETTER_WEIGHT * opinion.cost_per_letter() > _ENOUGH_TOGETHER


def sentence_score(alignment: Alignment, words: Sequence[Word]) -> float:
    """Return how far the text fits above chance. Wrong texts score about 0, give or take 2."""
    known = np.isin(alignment.word, [n for n, word in enumerate(words) if word.pronunciations])
    fits, durations = by_phone(alignment, known)
    unexplained = _unexplained_share(alignment, known)
    if unexplained > _MOST_UNEXPLAINED:  # Or reading out the whole vocabulary would pass.
        return -math.inf
    if np.mean((durations <= _RUSHED_FRAMES) & (fits < 0)) > _MOST_RUSHED:
        return -math.inf
    # A wrong text is made to fit by squeezing some phones and stretching others.
    unevenness = np.log(durations).std()
    fit = fits.mean() - _UNEXPLAINED_WEIGHT * unexplained - _UNEVENNESS_WEIGHT * unevenness
    return float(fit - _CHANCE_FIT) * math.sqrt(min(len(fits), _MOST_PHONES))


def mean_fit(alignment: Alignment, places: Sequence[int]) -> float:
    """Return the mean fit of the phones of some words."""
    return float(by_phone(alignment, np.isin(alignment.word, places))[0].mean())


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
