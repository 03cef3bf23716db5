"""Trials on our own prompts. No corpus has people reading them, so Piper does."""

import random
from collections.abc import Iterator
from pathlib import Path

from voicecore.prompts import GrammarPrompts
from voicecore.prompts.vocabulary import SLOTS
from voicelab.synthesis import VOICES, synthesise
from voicelab.words_trials.running import RIGHT, Trial, try_text

_SHARED_WORDS = (3, 4, 5, 7)


def synthetic_trials(
    n_prompts: int, *, folder: Path, n_wrong: int, words_model: Path | None
) -> Iterator[Trial]:
    for voice in VOICES:
        for number in range(n_prompts):
            rng = random.Random(f"{voice} {number}")  # noqa: S311
            source = GrammarPrompts(rng)
            prompt = source.check_prompt()
            samples = synthesise(prompt, voice=voice, folder=folder)
            cases = [(f"{RIGHT}, {voice}", prompt)]
            cases += [("a fresh prompt", source.check_prompt()) for _ in range(n_wrong)]
            cases += [
                (f"a prompt with {shared} words in common", _vary(prompt, shared, rng))
                for shared in _SHARED_WORDS
            ]
            yield from (try_text(kind, samples, text, words_model) for kind, text in cases)


def _vary(prompt: str, shared: int, rng: random.Random) -> str:
    """Keep the sentence's frame and `shared` of its slot words: a replay's luckiest draws."""
    words = prompt.lower().replace(",", "").rstrip(".").split()
    for slot in rng.sample(list(SLOTS), len(SLOTS) - shared):
        choices = [word.lower() for word in SLOTS[slot]]
        place = next(place for place, word in enumerate(words) if word in choices)
        words[place] = rng.choice([word for word in choices if word != words[place]])
    return " ".join(words)
