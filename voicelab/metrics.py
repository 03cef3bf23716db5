"""Error rates from scores. A trial that got no score has minus infinity, and never matches."""

import numpy as np

from voicecore.dsp.spectra import Floats


def match_rate(scores: Floats, threshold: float) -> float:
    return float(np.mean(scores >= threshold))


def threshold_for(impostor_scores: Floats, false_match_rate: float) -> float:
    """Return the lowest threshold that lets through at most that share of these scores."""
    allowed = int(false_match_rate * len(impostor_scores))
    return float(np.nextafter(np.sort(impostor_scores)[-1 - allowed], np.float32(np.inf)))


def equal_error_rate(genuine_scores: Floats, impostor_scores: Floats) -> float:
    genuine, impostor = np.sort(genuine_scores), np.sort(impostor_scores)
    thresholds = np.concatenate([genuine, impostor, [np.inf]])
    misses = np.searchsorted(genuine, thresholds) / len(genuine)
    false_matches = 1 - np.searchsorted(impostor, thresholds) / len(impostor)
    crossing = np.argmin(np.abs(misses - false_matches))
    return float(misses[crossing] + false_matches[crossing]) / 2
