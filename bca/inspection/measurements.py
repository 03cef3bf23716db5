"""What a measurement is asked to do, and what it found. Loads no speech library."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from bca.protocol.manifest import ErrorRates, MeasuredRates
from bca.protocol.messages import Part, Sha256
from common.errors import SaysoError

WARNING = (
    "The corpus's recordings and transcripts are sent to the verifier, so its speakers must have "
    "agreed to that. A verifier that was trained or calibrated on them will look better than it is."
)
WHAT_COUNTS = (
    "Each trial is one recording, with its transcript as the prompt. Whatever is not accepted is "
    "a non-match, including words that were not heard and “cannot tell”."
)

Progress = Callable[[str], None]  # Takes a line that says how far it has come.


class UnmeasurableError(SaysoError):
    """It says nothing about the service."""

    code = "unmeasurable"


@dataclass(frozen=True, slots=True)
class Plan:
    corpus: Path
    impostor_trials: int  # At most. Each costs the verifier one check.
    seed: int = 0


class Rate(Part):
    errors: int
    trials: int
    low: float  # Of a 95% interval, which allows for errors that cluster by speaker.
    high: float
    cannot_tell: int
    unheard: int  # Rejected with no comparison of voices, as for their words.

    @property
    def value(self) -> float:
        return self.errors / self.trials


class Measurement(Part):
    """It holds for the digest of its report only, and names no speaker."""

    corpus: str
    corpus_sha256: Sha256  # Of the clips that could be sent.
    clips_left_out: int
    speakers: int  # Enrolled.
    failed_to_enrol: int
    impostor_budget: int
    seed: int
    calibrated_on_corpus: bool  # False also where the authority cannot know.
    false_matches: Rate
    false_non_matches: Rate
    measured_at: int

    def refutes(self, declared: ErrorRates) -> bool:
        """False non-matches refute nothing: they rest on the corpus's sound and transcripts."""
        return self.false_matches.low > declared.false_match

    @property
    def rates(self) -> MeasuredRates:
        impostors, owners = self.false_matches, self.false_non_matches
        return MeasuredRates(
            false_match=impostors.value,
            false_non_match=owners.value,
            false_match_interval=(impostors.low, impostors.high),
            false_non_match_interval=(owners.low, owners.high),
            method=self._method(),
        )

    def _method(self) -> str:
        day = datetime.fromtimestamp(self.measured_at, UTC)
        flattered = " The verifier was calibrated on these speakers, so the rates flatter it."
        return (
            f"The corpus “{self.corpus}”, on {day:%Y-%m-%d}, through the protocol: "
            f"{self.false_non_matches.trials:,} genuine and {self.false_matches.trials:,} impostor "
            f"trials of {self.speakers:,} speakers, with 95% intervals. "
            f"Speakers who could not enrol: {self.failed_to_enrol:,}. {WHAT_COUNTS}"
            f"{flattered if self.calibrated_on_corpus else ''}"
        )
