"""Tells speech from irregular signals: silence, noise, tones, clicks, animals and machines.

A small network judges half a second at a time. It does not look for replayed or cloned speech.
"""

from functools import cache

import numpy as np

from voicecore.cards import MODELS
from voicecore.dsp.activity import Recording
from voicecore.dsp.spectra import Floats, band_levels_db, log_mel
from voicecore.engines.parameters import read_parameters
from voicecore.results import SpoofRisk

PARAMETERS_FILE = "speech-detector.npz"

_CONTEXT = np.array([-24, -16, -10, -6, -3, 0, 3, 6, 10, 16, 24])  # In frames.
_RANGE = 10.0  # In nepers of power, about 43 dB. Anything fainter is the room, not the source.
_LEAST_VARIETY = 0.42  # Pulsed noise has about 0.3, and speech in loud noise 0.5 or more.
_HIGH_RISK_BELOW = 0.5
_MEDIUM_RISK_BELOW = 0.65


def spoof_risk(recording: Recording) -> SpoofRisk:
    if _timbre_variety(recording) < _LEAST_VARIETY:
        return SpoofRisk.HIGH
    likeness = speech_likeness(recording, shipped_detector())
    if likeness >= _MEDIUM_RISK_BELOW:
        return SpoofRisk.LOW
    return SpoofRisk.MEDIUM if likeness >= _HIGH_RISK_BELOW else SpoofRisk.HIGH


def speech_likeness(recording: Recording, detector: dict[str, Floats]) -> float:
    """Return the mean probability, over the active frames, that each is speech."""
    if not recording.active.any():
        return 0.0
    hidden = np.maximum(patches(recording) @ detector["hidden"] + detector["hidden_bias"], 0)
    log_odds = hidden @ detector["output"] + detector["output_bias"]
    return float(np.mean(1 + np.tanh(log_odds / 2)) / 2)


def patches(recording: Recording) -> Floats:
    """Return the spectrogram around every third active frame, shape (n_patches, 352)."""
    banks = log_mel(recording.power, 32, 150, 3_600)  # What a telephone keeps, roughly.
    banks = np.maximum(banks, np.percentile(banks[recording.active], 95) - _RANGE)
    banks = (banks - banks[recording.active].mean(axis=0)) / 3
    around = np.flatnonzero(recording.active)[::3, None] + _CONTEXT
    return np.asarray(banks.take(around, axis=0, mode="clip").reshape(len(around), -1))


def _timbre_variety(recording: Recording) -> float:
    """Return the spread of the loud frames' spectral shape along its third widest axis.

    A noise or buzz can pulse like syllables and fool the network, but it keeps one shape.
    """
    levels = band_levels_db(recording.power[recording.active], 120, 4_000)
    if len(levels) == 0:
        return 0.0
    loud = recording.power[recording.active][levels > np.percentile(levels, 90) - 18]
    n_steps = len(loud) // 5  # Of 50 ms, which averages out the randomness of noise.
    if n_steps < 4:
        return 0.0
    banks = log_mel(loud[: 5 * n_steps], 12, 150, 3_600)
    banks = np.maximum(banks, banks.max(axis=1, keepdims=True) - 8)
    shapes = (banks - banks.mean(axis=1, keepdims=True)).reshape(n_steps, 5, -1).mean(axis=1)
    spreads = np.linalg.svd(shapes - shapes.mean(axis=0), compute_uv=False) / np.sqrt(n_steps)
    return float(spreads[2])


@cache
def shipped_detector() -> dict[str, Floats]:
    return read_parameters(MODELS / PARAMETERS_FILE)
