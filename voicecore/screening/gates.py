"""The screens in their order, shared by the checks and by the lab that measures them."""

from collections.abc import Sequence

from voicecore.dsp.activity import Recording
from voicecore.results import Reason, SpoofRisk
from voicecore.screening.irregular import spoof_risk
from voicecore.screening.quality import quality_fault

MIN_ENROLMENT_SECONDS = 12.0

_MIN_ENROLMENT_SPEECH_SECONDS = 6.0
_NOISY_BELOW_DB = 22.0


def screen(recording: Recording) -> Reason | None:
    if fault := quality_fault(recording):
        return fault
    if spoof_risk(recording) is not SpoofRisk.HIGH:
        return None
    # Speech under loud noise can look irregular too, and its speaker needs other advice.
    is_noisy = recording.loud_db - recording.noise_db < _NOISY_BELOW_DB
    return Reason.TOO_NOISY if is_noisy else Reason.NOT_SPEECH


def enough_to_enrol(takes: Sequence[Recording]) -> bool:
    return (
        sum(take.seconds for take in takes) >= MIN_ENROLMENT_SECONDS
        and sum(take.active_seconds for take in takes) >= _MIN_ENROLMENT_SPEECH_SECONDS
    )
