"""Each engine's identity, thresholds and measured error rates. Loads no speech library."""

import json
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from voicecore.errors import ModelUnavailableError

ENGINE_NAMES = ("neural", "builtin")
MODELS = Path(__file__).parent / "models"
CALIBRATION_SETTING = "SAYSO_CALIBRATION"


@dataclass(frozen=True, slots=True, kw_only=True)
class Measurement:
    """Cross-validated figures for one corpus under one condition. Rates are fractions."""

    corpus: str
    condition: str
    genuine_trials: int
    impostor_trials: int
    equal_error_rate: float
    false_match_rate: float
    false_non_match_rate: float  # Counts "cannot tell" too.


@dataclass(frozen=True, slots=True, kw_only=True)
class EnrolmentMeasurement:
    corpus: str
    speakers: int
    failure_to_enrol_rate: float
    mixed_takes_refused_rate: float  # Of enrolments in which one take is another person's.


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelCard:
    engine: str
    model_id: str  # Changes whenever old voiceprints stop being comparable.
    threshold: float  # The natural-log likelihood ratio that a match needs, in either band.
    false_match_rate: float  # The worst of the measurements.
    false_non_match_rate: float  # On clean speech of the first corpus.
    measured_on: str
    measurements: tuple[Measurement, ...]
    enrolments: tuple[EnrolmentMeasurement, ...]
    fitted_on: tuple[str, ...]  # The digest of a clip of each speaker, by which the lab knows them.


def calibration_folder(chosen: Path | None = None) -> Path:
    """Return where cards and back ends are read: the operator's own, or else the package's."""
    return Path(chosen or os.environ.get(CALIBRATION_SETTING) or MODELS).expanduser().resolve()


def calibration_files(name: str, chosen: Path | None = None) -> tuple[Path, Path]:
    """Return an engine's card and its back ends."""
    folder = calibration_folder(chosen)
    return folder / f"{name}.json", folder / f"{name}-backends.npz"


def model_card(name: str, *, calibration: Path | None = None) -> ModelCard:
    if name not in ENGINE_NAMES:
        raise ModelUnavailableError(f"The engine must be one of: {', '.join(ENGINE_NAMES)}.")
    return _read_card(calibration_files(name, calibration)[0])


@cache
def _read_card(path: Path) -> ModelCard:
    try:
        fields = json.loads(path.read_bytes())
        return ModelCard(
            threshold=float(fields.pop("threshold")),
            fitted_on=tuple(fields.pop("fitted_on")),
            measurements=tuple(Measurement(**row) for row in fields.pop("measurements")),
            enrolments=tuple(EnrolmentMeasurement(**row) for row in fields.pop("enrolments")),
            **fields,
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelUnavailableError(f"The model card {path} is missing or damaged.") from error
