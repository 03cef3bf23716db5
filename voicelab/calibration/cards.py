"""Makes an engine's model card, and writes it with the back ends."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from voicecore.cards import EnrolmentMeasurement, Measurement, ModelCard, calibration_files
from voicecore.dsp.spectra import Floats
from voicelab.calibration.fitting import Fit
from voicelab.calibration.validation import HALVINGS
from voicelab.corpus import Corpus, clip_digest
from voicelab.corpus.clips import by_speaker
from voicelab.evaluation.outputs import replacing
from voicelab.metrics import equal_error_rate
from voicelab.storage import write_parameters
from voicelab.trials import Evaluation, Trials


@dataclass(frozen=True, slots=True, kw_only=True)
class Calibration:
    card: ModelCard
    fitted: Fit  # On all the speakers.
    probe: Floats  # The answer that the engine's self-test expects.
    held_out: Evaluation


def make_card(
    held_out: Evaluation,
    enrolments: Sequence[EnrolmentMeasurement],
    *,
    model_id: str,
    threshold: float,
    corpora: Sequence[Corpus],
) -> ModelCard:
    measurements = tuple(map(_measure, held_out.trials))
    sizes = " and ".join(f"{row.speakers} in {row.corpus}" for row in enrolments)
    return ModelCard(
        engine=held_out.systems[0],
        model_id=model_id,
        threshold=threshold,
        # A run with no false match shows only that they are rarer than its trials.
        false_match_rate=max(
            max(row.false_match_rate, round(1 / row.impostor_trials, 6)) for row in measurements
        ),
        false_non_match_rate=measurements[0].false_non_match_rate,
        measured_on=(
            f"Cross-validated by speaker ({sizes}); enrolment and test may share a microphone, "
            "so real rates will be higher."
        ),
        measurements=measurements,
        enrolments=tuple(enrolments),
        fitted_on=tuple(
            sorted(clip_digest(own[0]) for c in corpora for own in by_speaker(c.clips).values())
        ),
    )


def write_calibration(calibration: Calibration, out: Path) -> None:
    card_file, backends_file = calibration_files(calibration.card.engine, out)
    arrays = {
        # Half precision is plenty for the matrices, and keeps the package small.
        f"{band}.{name}": array.astype(np.float16) if array.ndim > 1 else array
        for band, backend in calibration.fitted.backends.items()
        for name, array in asdict(backend).items()
    }
    write_parameters(backends_file, arrays | {"probe": calibration.probe})
    with replacing(card_file) as draft:
        draft.write_text(json.dumps(asdict(calibration.card), indent=2) + "\n", encoding="utf-8")


def _measure(trials: Trials) -> Measurement:
    genuine, impostor = trials.genuine, trials.impostor
    return Measurement(
        corpus=trials.corpus,
        condition=trials.condition,
        genuine_trials=int(genuine.sum()) // HALVINGS,
        impostor_trials=int(impostor.sum()) // HALVINGS,
        equal_error_rate=round(
            equal_error_rate(trials.scores[genuine], trials.scores[impostor]), 6
        ),
        false_match_rate=round(float(trials.matches[impostor].mean()), 6),
        false_non_match_rate=round(1 - float(trials.matches[genuine].mean()), 6),
    )
