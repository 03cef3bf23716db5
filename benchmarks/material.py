"""Speech for the benchmarks: real if the test data is here, and otherwise synthetic."""

import random
import sys
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.places import DOWNLOADS, SPEAKER_MODEL, TEST_DATA
from voicecore.audio import RATE_HZ
from voicecore.checks import Take
from voicecore.errors import ModelUnavailableError
from voicecore.prompts import GrammarPrompts
from voicecore.speaker_model import fetch_speaker_model
from voicecore.words_model import words_model_if_possible
from voicelab.corpus import Clip, Role, open_corpus
from voicelab.corpus.clips import by_speaker

UPLOAD_RATE_HZ = 48_000  # What browsers record at.


@dataclass(frozen=True, slots=True, kw_only=True)
class Speaker:
    enrolment: list[Take]
    tests: list[Take]

    @property
    def logins(self) -> list[Take]:
        """Every clip of about a prompt's length, however it fares in a check."""
        return [take for take in self.tests if 5 <= seconds_of(take) <= 7]

    def reading(self, seconds: float) -> Take:
        """Join whole clips for as long as they fit, so that the text is what was said."""
        joined, room = [], seconds
        for take in cycle(self.tests):
            if seconds_of(take) <= room:
                joined.append(take)
                room -= seconds_of(take)
            elif room < min(map(seconds_of, self.tests)):
                break
        samples = np.concatenate([take.samples for take in joined])
        return Take(samples, " ".join(take.text or "" for take in joined))


def seconds_of(take: Take) -> float:
    return len(take.samples) / RATE_HZ


def speakers(count: int) -> list[Speaker]:
    """Return a seeded sample of the speakers of dev, or else one synthetic voice."""
    if not (TEST_DATA / "dev" / "clips.tsv").exists():
        print("There is no real speech (SAYSO_TEST_DATA), so the voice is synthetic.")
        return [_synthetic_speaker()]
    corpus = open_corpus(TEST_DATA / "dev").sample(speakers=count)
    tests = by_speaker(corpus.having(Role.TEST))
    return [
        Speaker(enrolment=_takes(clips), tests=_takes(tests[name]))
        for name, clips in by_speaker(corpus.having(Role.ENROL)).items()
    ]


def speaker_model() -> Path | None:
    try:
        return SPEAKER_MODEL if SPEAKER_MODEL.exists() else fetch_speaker_model(DOWNLOADS)
    except ModelUnavailableError as error:
        print(f"There is no CAM++ file, so only the builtin engine is measured. {error}")
        return None


def words_model() -> Path | None:
    return words_model_if_possible(DOWNLOADS, say=print)


def _takes(clips: list[Clip]) -> list[Take]:
    return [Take(clip.decode(), clip.text) for clip in clips]


def _synthetic_speaker() -> Speaker:
    from voicelab.synthesis import synthesise  # Piper is an extra.

    prompts = GrammarPrompts(random.Random(0))  # noqa: S311
    texts = [prompts.check_prompt() for _ in range(16)]
    try:
        takes = [Take(synthesise(text, voice="john", folder=DOWNLOADS), text) for text in texts]
    except ModelUnavailableError as error:
        sys.exit(f"There is no speech to measure on. {error}")
    return Speaker(enrolment=takes[:4], tests=takes[4:])
