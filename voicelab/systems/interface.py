"""All that the lab knows of a verifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

from voicecore.audio import Samples

Model = TypeVar("Model")


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class Utterance:
    samples: Samples  # Mono, 16 kHz, full scale 1.0.
    text: str  # Empty if the corpus has none.


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    score: float | None  # Higher means more alike. None if the system gave none.
    match: bool = False  # Its own decision, at its frozen threshold.
    cannot_tell: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class About:
    name: str
    description: str = ""
    threshold: float | None = None  # The frozen one, if it is known.
    decides: bool = True  # If not, it only scores, and the lab sets it a threshold afterwards.
    scores_are_llrs: bool = False  # Natural-log likelihood ratios.
    fitted_on: frozenset[str] = frozenset()  # A `clip_digest` per speaker it was calibrated on.
    files: tuple[Path, ...] = ()  # What it reads, which no output may overwrite.
    enrols_on: str = ""  # What it needs of a speaker, to tell an operator whose corpus lacks it.
    # None: the system and its models are pickled, and it runs in a process on each core.
    # A number: it stays in this process, and that many threads call it at once.
    threads: int | None = None


class System(Protocol[Model]):
    @property
    def about(self) -> About: ...

    def enrol(self, speaker: str, takes: Sequence[Utterance]) -> Model:
        """Return whatever stands for the speaker later, or raise `NotEnrolledError`."""

    def compare(self, models: Sequence[Model], utterance: Utterance) -> Sequence[Answer]:
        """Return an answer for each model, in order."""

    def forget(self, model: Model) -> None:
        """Called when a run ends. With `threads`, for every model, however the run ends."""
