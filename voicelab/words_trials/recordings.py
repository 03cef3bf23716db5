"""Trials on real readers. A misreading is made by changing the text, never the recording."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from voicecore.audio import Samples
from voicecore.parallel import map_on_cores
from voicelab.conditions import Condition, clean, degrade
from voicelab.corpus import Clip
from voicelab.errors import BadCorpusError
from voicelab.words_trials.running import RIGHT, Trial, try_text
from voicelab.words_trials.swaps import SWAPS, near_swap

WRONG, HALF = "wrong text", "half the recording"
_SIMILAR_TEXTS = 40  # A wrong text of another length would be too easy to refuse.


@dataclass(frozen=True, slots=True, kw_only=True)
class Setup:
    condition: tuple[str, Condition] = ("clean", clean)
    n_wrong: int = 1
    halves: bool = False
    swaps: bool = False
    words_model: Path | None = None


def every_second_speaker(clips: Sequence[Clip], *, held_out: bool) -> list[list[Clip]]:
    """Return the transcribed clips of each speaker in one half. The other half is trained on."""
    spoken: dict[str, list[Clip]] = {}
    for clip in clips:
        if clip.text:
            spoken.setdefault(clip.speaker, []).append(clip)
    return [spoken[speaker] for speaker in sorted(spoken)[held_out::2]]


def held_out_readings(clips: Sequence[Clip], *, join: int = 1) -> list[list[Clip]]:
    """Return the held-out speakers' clips, `join` at a time."""
    return [
        own[start : start + join]
        for own in every_second_speaker(clips, held_out=True)
        for start in range(0, len(own) - join + 1, join)
    ]


def corpus_trials(readings: Sequence[Sequence[Clip]], setup: Setup) -> list[Trial]:
    texts = sorted({_text(reading) for reading in readings})
    if len(texts) < 2:
        raise BadCorpusError("The held-out speakers need at least two different transcripts.")
    work = partial(_try_reading, texts=texts, setup=setup)
    groups = map_on_cores(work, readings, least_per_process=40)
    return [trial for group in groups for trial in group]


def _try_reading(reading: Sequence[Clip], *, texts: list[str], setup: Setup) -> list[Trial]:
    text = _text(reading)
    rng = random.Random(f"{reading[0].speaker} {text}")  # noqa: S311
    joined = np.concatenate([clip.decode() for clip in reading])
    samples = degrade(*setup.condition, reading[0], joined)
    others = sorted((t for t in texts if t != text), key=lambda t: abs(len(t) - len(text)))
    similar = others[:_SIMILAR_TEXTS]
    wrong = rng.sample(similar, min(setup.n_wrong, len(similar)))
    cases = [(RIGHT, samples, text), *((WRONG, samples, other) for other in wrong)]
    if setup.halves:
        cases.append((HALF, rng.choice(_halves(samples)), text))
    for distance, kind in SWAPS.items() if setup.swaps else ():
        if swapped := near_swap(text, distance, rng):
            cases.append((kind, samples, swapped))
    return [try_text(*case, setup.words_model) for case in cases]


def _halves(samples: Samples) -> list[Samples]:
    """Cut in the middle of the loud part, so that each side has about half of the speech."""
    loud = np.flatnonzero(np.abs(samples) >= 0.1 * np.abs(samples).max())
    return np.split(samples, [(loud[0] + loud[-1]) // 2])


def _text(reading: Sequence[Clip]) -> str:
    return " ".join(clip.text for clip in reading)
