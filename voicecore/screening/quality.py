"""Faults of a recording that the person can put right."""

import numpy as np

from voicecore.audio import Samples
from voicecore.dsp.activity import Recording
from voicecore.results import Reason

MIN_CLIP_SECONDS = 2.0

_MIN_SPEECH_SECONDS = 0.8
_SILENT_DB = -70.0
_QUIET_DB = -55.0
_MIN_LOUD_OVER_NOISE_DB = 12.0
_MAX_CLIPPED_SHARE = 0.05


def quality_fault(recording: Recording) -> Reason | None:
    if recording.seconds < MIN_CLIP_SECONDS:
        return Reason.TOO_SHORT
    if recording.loud_db < _SILENT_DB:
        return Reason.SILENT
    if recording.loud_db < _QUIET_DB:
        return Reason.TOO_QUIET
    if recording.loud_db - recording.noise_db < _MIN_LOUD_OVER_NOISE_DB:
        return Reason.TOO_NOISY
    if recording.active_seconds < _MIN_SPEECH_SECONDS:
        return Reason.TOO_SHORT
    if _clipped_share(recording.samples) > _MAX_CLIPPED_SHARE:
        return Reason.CLIPPED
    return None


def _clipped_share(samples: Samples) -> float:
    # Against the recording's own ceiling, since gain may be lowered after the clipping. That is
    # a percentile and the band under it is wide, since resampling makes flat tops ripple.
    sizes = np.abs(samples - samples.mean())
    return float(np.mean(sizes > 0.88 * np.percentile(sizes, 99.8)))
