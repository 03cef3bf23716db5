"""Speech for the benchmarks: real if the test data is here, and otherwise synthetic."""

import random
from dataclasses import dataclass

import numpy as np

from benchmarks.places import DOWNLOADS, TEST_DATA
from voicecore.audio import RATE_HZ
from voicecore.checks import Take
from voicecore.prompts import GrammarPrompts
from voicelab.corpus import Clip, Role, read_corpus

_N_SPEAKERS = 8
_LONG_SECONDS = 30


@dataclass(frozen=True, slots=True, kw_only=True)
class Material:
    enrolment: list[Take]
    login: Take  # About 6 s.
    long: Take


def real_speech() -> list[Material]:
    if not (TEST_DATA / "dev" / "clips.tsv").exists():
        return []
    clips = read_corpus(TEST_DATA / "dev")
    tested = {clip.speaker for clip in clips if clip.role is Role.TEST}
    speakers = sorted({clip.speaker for clip in clips if clip.role is Role.ENROL} & tested)
    return [
        _material(_takes(clips, speaker, Role.ENROL), _takes(clips, speaker, Role.TEST))
        for speaker in speakers[:_N_SPEAKERS]
    ]


def synthetic_speech() -> list[Material]:
    from voicelab.synthesis import synthesise  # Piper is an extra.

    prompts = GrammarPrompts(random.Random(0))  # noqa: S311
    texts = [prompts.check_prompt() for _ in range(10)]
    takes = [Take(synthesise(text, voice="john", folder=DOWNLOADS), text) for text in texts]
    return [_material(takes[:4], takes[4:])]


def _takes(clips: list[Clip], speaker: str, role: Role) -> list[Take]:
    return [Take(c.decode(), c.text) for c in clips if (c.speaker, c.role) == (speaker, role)]


def _material(enrolment: list[Take], tests: list[Take]) -> Material:
    ends = np.cumsum([len(take.samples) for take in tests])
    joined = tests[: np.abs(ends - _LONG_SECONDS * RATE_HZ).argmin() + 1]
    return Material(
        enrolment=[Take(take.samples) for take in enrolment],
        login=min(tests, key=lambda take: abs(len(take.samples) - 6 * RATE_HZ)),
        long=Take(
            np.concatenate([take.samples for take in joined]),
            " ".join(take.text or "" for take in joined),
        ),
    )
