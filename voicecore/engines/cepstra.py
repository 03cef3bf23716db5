"""The builtin engine's front end."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from voicecore.dsp.activity import Recording
from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats, log_mel

# Frames are sorted into Gaussians by their first columns alone. Those say which sound it is;
# the finer ones say whose, and would split each sound by speaker.
N_COARSE = 26


@dataclass(frozen=True, slots=True)
class _Settings:
    low_hz: float
    high_hz: float
    n_filters: int
    n_cepstra: int
    n_slopes: int


_SETTINGS = {
    Band.WIDE: _Settings(40, 7_600, 64, 28, 20),
    Band.NARROW: _Settings(330, 3_350, 36, 20, 16),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Features:
    frames: Floats  # (n_active, n_features): mel cepstra less their mean, and their slopes.
    timbre: Floats  # That mean, which is part voice and part microphone.


def extract_features(recording: Recording, band: Band) -> Features:
    settings = _SETTINGS[band]
    banks = log_mel(recording.power, settings.n_filters, settings.low_hz, settings.high_hz)
    cepstra = banks @ _cosines(settings.n_filters, settings.n_cepstra)
    padded = np.pad(cepstra[:, : settings.n_slopes], ((2, 2), (0, 0)), "edge")
    slopes = (2 * (padded[4:] - padded[:-4]) + padded[3:-1] - padded[1:-3]) / 10
    cepstra, slopes = cepstra[recording.active], slopes[recording.active]
    timbre = cepstra.mean(axis=0)
    cepstra -= timbre
    cut = N_COARSE // 2
    return Features(
        frames=np.hstack([cepstra[:, :cut], slopes[:, :cut], cepstra[:, cut:], slopes[:, cut:]]),
        timbre=timbre[1:],  # The first is only loudness.
    )


@cache
def _cosines(n_filters: int, n_cepstra: int) -> Floats:
    angles = np.pi / n_filters * np.outer(np.arange(n_filters) + 0.5, np.arange(n_cepstra))
    return np.asarray(np.cos(angles), np.float32)
