"""Our own engines, through the same screens and speaker check as a login, without its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from voicecore import checks
from voicecore.cards import MODELS, calibration_folder
from voicecore.engines import Engine, load_engine
from voicecore.errors import EnrolmentRefusedError
from voicecore.results import Outcome
from voicecore.screening.gates import MIN_ENROLMENT_SECONDS
from voicecore.screening.quality import MIN_CLIP_SECONDS
from voicecore.voiceprints import Voiceprint
from voicelab.errors import NotEnrolledError
from voicelab.systems.interface import About, Answer, Utterance


@dataclass(frozen=True, slots=True)
class EngineSystem:
    name: str
    speaker_model: Path | None = None
    calibration: Path | None = None

    @property
    def about(self) -> About:
        card = self._engine.card
        weights = [self.speaker_model] if self.speaker_model else []
        folder = calibration_folder(self.calibration)
        own = "" if folder == MODELS.resolve() else f", with the calibration in {folder.name}"
        return About(
            name=self.name,
            description=f"Sayso's {self.name} engine ({card.model_id}{own}): the quality and "
            "spoof screens and the speaker check, without the words check.",
            threshold=card.threshold,
            scores_are_llrs=True,
            fitted_on=frozenset(card.fitted_on),
            files=(*weights, *folder.glob(f"{self.name}*")),
            enrols_on=f"{MIN_ENROLMENT_SECONDS:g} s of speech, in clips of {MIN_CLIP_SECONDS:g} s "
            "or more",
        )

    def enrol(self, speaker: str, takes: Sequence[Utterance]) -> Voiceprint:
        try:
            return checks.enrol(self._engine, [checks.Take(take.samples) for take in takes])
        except EnrolmentRefusedError as error:
            raise NotEnrolledError(error.reason.value, error.faulty_takes) from error

    def compare(self, models: Sequence[Voiceprint], utterance: Utterance) -> list[Answer]:
        return [
            Answer(
                score=result.score,
                match=result.outcome is Outcome.ACCEPT,
                cannot_tell=result.outcome is Outcome.CANNOT_TELL,
            )
            for result in checks.compare(self._engine, models, utterance.samples)
        ]

    def forget(self, model: Voiceprint) -> None:
        """Voiceprints were only ever in memory."""

    @property
    def _engine(self) -> Engine:
        return load_engine(
            self.name, speaker_model=self.speaker_model, calibration=self.calibration
        )
