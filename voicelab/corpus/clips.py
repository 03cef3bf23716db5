"""A corpus and its clips, once read."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

import numpy as np

from voicecore.audio import Samples, decode_file
from voicecore.errors import VoiceError
from voicelab.errors import BadCorpusError

Item = TypeVar("Item")


class Role(StrEnum):
    ENROL = "enrol"
    TEST = "test"
    BACKGROUND = "background"
    ATTACKER = "attacker"
    UNUSED = "unused"

    @classmethod
    def spelt(cls, word: str) -> "Role | None":
        word = word.casefold().replace("enroll", "enrol").removesuffix("s").removesuffix("ment")
        return next((role for role in cls if role == word), None)


@dataclass(frozen=True, slots=True, kw_only=True)
class Clip:
    path: Path
    speaker: str
    role: Role
    text: str
    session: str = ""
    listed: str = field(default="", compare=False)  # The path as the listing spells it.

    def decode(self) -> Samples:
        try:
            return decode_file(self.path)
        except VoiceError as error:
            raise BadCorpusError(f"{self.path}: {error}") from error

    def sha256(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True, slots=True, kw_only=True)
class Corpus:
    folder: Path
    clips: tuple[Clip, ...]
    listing: Path | None = None
    groups: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # By speaker, then kind.
    notes: tuple[str, ...] = ()  # What was chosen or left out in reading it.

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @property
    def files(self) -> list[Path]:
        return [*filter(None, [self.listing]), *(clip.path for clip in self.clips)]

    def having(self, role: Role) -> list[Clip]:
        return [clip for clip in self.clips if clip.role is role]

    def sample(
        self, *, speakers: int | None = None, tests_per_speaker: int | None = None
    ) -> "Corpus":
        """Return a seeded part, preferring speakers who can be both enrolled and tested."""
        rng = np.random.default_rng(0)
        tests, enrolling = by_speaker(self.having(Role.TEST)), by_speaker(self.having(Role.ENROL))
        everyone = _shuffled(sorted({*tests, *enrolling}), rng)
        kept = sorted(everyone, key=lambda s: not (s in tests and s in enrolling))[:speakers]
        most = tests_per_speaker or len(self.clips)
        spare = {clip for s in kept for clip in _shuffled(tests.get(s, []), rng)[most:]}
        if len(kept) == len(everyone) and not spare:
            return self
        clips = [
            replace(clip, role=Role.UNUSED) if clip in spare else clip
            for speaker, own in by_speaker(self.clips).items()
            if speaker in kept
            for clip in own
        ]
        note = (
            f"This is a random sample: {len(kept)} of {len(everyone)} speakers, and "
            f"{sum(clip.role is Role.TEST for clip in clips)} of "
            f"{sum(map(len, tests.values()))} test clips."
        )
        return replace(self, clips=tuple(clips), notes=(*self.notes, note))


def by_speaker(clips: Iterable[Clip]) -> dict[str, list[Clip]]:
    grouped: dict[str, list[Clip]] = {}
    for clip in clips:
        grouped.setdefault(clip.speaker, []).append(clip)
    return grouped


def clip_digest(clip: Clip) -> str:
    """Enough to know the file again, and too little to say anything else about it."""
    return clip.sha256()[:8]


def _shuffled(items: list[Item], rng: np.random.Generator) -> list[Item]:
    return [items[place] for place in rng.permutation(len(items))]
