"""The words check: align the text with the recording, then judge the fit."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from voicecore.audio import Samples
from voicecore.errors import BadTextError
from voicecore.words import rule
from voicecore.words.acoustics import Frames, acoustic_model
from voicecore.words.alignment import Alignment, align, word_spans
from voicecore.words.features import FRAME_SIZE, extract
from voicecore.words.keywords import is_swapped, rivals_in_a_prompt
from voicecore.words.lexicon import Word, read_words
from voicecore.words.opinion import SecondOpinion, open_recogniser
from voicecore.words.rivals import best_rivals, is_prompt
from voicecore.words.vocabulary import vocabulary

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
    missed: tuple[str, ...]  # Content words that were not heard. A pass may have unclear ones.
    unchecked: tuple[str, ...]  # Words outside the dictionary, for which any sound will do.
    timings: tuple[WordTiming, ...] = ()  # Of every word; none if the audio cannot hold them.


def load_words(words_model: Path | None = None) -> None:
    """Load now what the first check would otherwise wait for."""
    acoustic_model()
    vocabulary()
    if words_model:
        open_recogniser(words_model)


def check_words(samples: Samples, text: str, *, words_model: Path | None = None) -> WordsResult:
    """Say whether the recording is a reading of `text`, which may be any English.

    words_model: the second opinion's folder, from `voicecore.words_model`.
    Raises BadTextError if the text is too long, or has no word that can be checked.
    """
    words = _checkable_words(text)
    content = tuple(words[place].text for place in rule.content_words(words))
    unchecked = tuple(word.text for word in words if not word.pronunciations)
    unheard = WordsResult(passed=False, missed=content, unchecked=unchecked)
    model = acoustic_model()
    if not is_sound(samples):
        return unheard
    features = extract(samples)
    frames = model.frames(features)
    if (alignment := align(model, frames, words)) is None:
        return unheard
    spans = word_spans(alignment, features)
    texts = [word.text for word in words]
    opinion = SecondOpinion(words_model, samples, texts, spans) if words_model else None
    passed, missed = _judge(frames, alignment, words, opinion)
    return WordsResult(
        passed=passed,
        missed=tuple(texts[place] for place in sorted(missed)),
        unchecked=unchecked,
        timings=tuple(
            WordTiming(word=word, start_seconds=span.start, end_seconds=span.end)
            for word, span in zip(texts, spans, strict=True)
        ),
    )


def _judge(
    frames: Frames, alignment: Alignment, words: list[Word], opinion: SecondOpinion | None
) -> tuple[bool, set[int]]:
    """Return whether the reading passes, and the places of the words that were missed."""
    content = rule.content_words(words)
    fits = {place: rule.mean_fit(alignment, [place]) for place in content}
    rivals = {n: best_rivals(acoustic_model(), frames, alignment, words, n) for n in content}
    unclear = rule.unclear_words(alignment, fits, rivals)
    if len(unclear) > rule.misses_allowed(len(content)):
        return False, unclear
    if not rule.is_the_sentence(alignment, words, opinion):
        return False, unclear
    usual_fit = rule.mean_fit(alignment, [n for n, word in enumerate(words) if word.pronunciations])
    if is_prompt(words):
        rivals = {n: rivals_in_a_prompt(rivals[n], has_opinion=bool(opinion)) for n in content}
    swapped = {
        n
        for n in content
        if words[n].n_phones >= rule.KEY_PHONES
        and is_swapped(words[n], n, rivals[n], fit=fits[n], usual_fit=usual_fit, opinion=opinion)
    }
    return not swapped, unclear | swapped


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
