"""The words check: align the text with the recording, then judge the fit."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from voicecore.audio import Samples
from voicecore.errors import BadTextError
from voicecore.words import rule
from voicecore.words.acoustics import acoustic_model
from voicecore.words.alignment import Alignment, align
from voicecore.words.features import FRAME_SECONDS, FRAME_SIZE, Features, extract
from voicecore.words.lexicon import Word, dictionary, read_words

# Each is about 300 words of prose. They bound the time and memory of the search.
_MAX_CHARACTERS = 2_000
_MAX_PHONES = 2_000


@dataclass(frozen=True, slots=True, kw_only=True)
class WordTiming:
    word: str
    start_seconds: float
    end_seconds: float


@dataclass(frozen=True, slots=True, kw_only=True)
class WordsResult:
    """Words are in lower case and in the text's order."""

    passed: bool
    missed: tuple[str, ...]  # Content words that were not heard. A pass may have a few.
    unchecked: tuple[str, ...]  # Words outside the dictionary, for which any sound will do.
    timings: tuple[WordTiming, ...] = ()  # Of every word; none if the audio cannot hold them.


def load_words(words_model: Path | None = None) -> None:
    """Load now what the first check would otherwise wait for."""
    acoustic_model()
    dictionary()
    if words_model:
        from voicecore.words.recogniser.letters import load_recogniser

        load_recogniser(words_model)


def check_words(samples: Samples, text: str, *, words_model: Path | None = None) -> WordsResult:
    """Say whether the recording is a reading of `text`, which may be any English.

    Raises BadTextError if the text is too long, or has no word that can be checked.
    """
    words = _checkable_words(text)
    content = rule.content_words(words)
    unchecked = tuple(word.text for word in words if not word.pronunciations)
    model = acoustic_model()
    features = extract(samples) if is_sound(samples) else None
    alignment = align(model, features.streams, words) if features else None
    if features is None or alignment is None:
        missed = tuple(words[place].text for place in content)
        return WordsResult(passed=False, missed=missed, unchecked=unchecked)
    missed = tuple(word.text for word in rule.missed_words(model, alignment, words))
    return WordsResult(
        passed=len(missed) <= rule.misses_allowed(len(content))
        and rule.sentence_margin(alignment, words) > 0,
        missed=missed,
        unchecked=unchecked,
        timings=_timings(words, alignment, features),
    )


def _checkable_words(text: str) -> list[Word]:
    words = read_words(text[:_MAX_CHARACTERS])
    n_phones = sum(len(phones) for word in words for phones in word.pronunciations)
    if len(text) > _MAX_CHARACTERS or n_phones > _MAX_PHONES:
        raise BadTextError("The text is too long to check. Keep it to about 300 words.")
    if n_phones == 0:
        raise BadTextError("The text has no English words that can be checked.")
    return words


def is_sound(samples: Samples) -> bool:
    return len(samples) >= FRAME_SIZE and bool(0 < np.abs(samples).max() < np.inf)


def _timings(words: list[Word], alignment: Alignment, features: Features) -> tuple[WordTiming, ...]:
    spans = (features.seconds[alignment.word == place] for place in range(len(words)))
    return tuple(
        WordTiming(
            word=word.text,
            start_seconds=float(span[0]),
            end_seconds=float(span[-1]) + FRAME_SECONDS,
        )
        for word, span in zip(words, spans, strict=True)
    )
