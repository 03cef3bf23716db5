"""The cepstra that PocketSphinx's model was trained on, with long silences left out."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voicecore.audio import RATE_HZ, Samples
from voicecore.dsp.spectra import Floats
from voicecore.words.denoising import Energies, suppress_noise

# The model expects 100 frames a second. At 80, slow readers fit it better and checks cost less.
_HOP_SIZE = 200
FRAME_SECONDS = _HOP_SIZE / RATE_HZ

# These follow the model's feat.params and PocketSphinx's defaults.
FRAME_SIZE = 410
_FFT_SIZE = 512
_PRE_EMPHASIS = 0.97
_N_FILTERS, _LOW_HZ, _HIGH_HZ = 25, 130, 6_800
_LIFTER = 1 + 11 * np.sin(np.pi * np.arange(13) / 22)
_PEAK = 16_000  # The model's audio was 16-bit.

_BLOCK_FRAMES = 512  # The spectra of a whole minute would take 60 MB to compute.
_FLOOR = 0.003  # Of each band's typical energy. It hides how a device fills its silences.
_SLOPE_OFFSET = 0.1  # Speech has slopes tens of times larger.
_MARGIN_FRAMES = 24  # Kept on each side of any sound.
_KNOCK_FRAMES = 30  # So many frames may be louder than the speech, as when a phone is tapped.


@dataclass(frozen=True, slots=True, kw_only=True)
class Features:
    streams: Floats  # Shape (3, n_frames, 13): cepstra, their slopes and their curvatures.
    bands: Floats  # Shape (n_frames, 25): log mel energies, less their mean over time.
    seconds: NDArray[np.floating]  # Where each frame starts in the recording.


def extract(samples: Samples) -> Features:
    """samples: finite, not all zero, and at least FRAME_SIZE of them."""
    energies = _mel_energies(samples)
    kept = np.flatnonzero(_near_sound(energies))
    energies = suppress_noise(energies[kept])
    typical = np.minimum(energies, np.percentile(energies, 95, axis=0)).mean(axis=0)
    logs = np.log(energies + _FLOOR * typical)
    cepstra = logs @ _cosines() * _LIFTER
    cepstra -= cepstra.mean(axis=0)
    padded = np.pad(cepstra, ((3, 3), (0, 0)), "edge")
    slopes = padded[4:] - padded[:-4]
    streams = np.array([cepstra, slopes[1:-1], slopes[2:] - slopes[:-2]], np.float32)
    # A noise gate leaves slopes of exactly zero. The model has Gaussians of no width there, in
    # "ZH" above all, so that such silence would count as speech.
    streams[1:] += _SLOPE_OFFSET
    bands = np.asarray(logs - logs.mean(axis=0), np.float32)
    return Features(streams=streams, bands=bands, seconds=kept * FRAME_SECONDS)


def _mel_energies(samples: Samples) -> Energies:
    scaled = samples / np.abs(samples).max() * _PEAK
    scaled[1:] -= _PRE_EMPHASIS * scaled[:-1]
    frames = sliding_window_view(scaled, FRAME_SIZE)[::_HOP_SIZE]
    window = np.hamming(FRAME_SIZE).astype(np.float32)
    blocks = np.split(frames, range(_BLOCK_FRAMES, len(frames), _BLOCK_FRAMES))
    powers = (np.abs(np.fft.rfft(block * window, _FFT_SIZE)) ** 2 for block in blocks)
    return np.asarray(np.vstack([power @ _mel_filters() for power in powers]) + 0.01, np.float64)


@cache
def _mel_filters() -> Floats:
    """Triangles of unit area, with their corners rounded to FFT bins."""
    bin_hz = RATE_HZ / _FFT_SIZE
    mels = np.linspace(np.log1p(_LOW_HZ / 700), np.log1p(_HIGH_HZ / 700), _N_FILTERS + 2)
    corners = np.rint(700 * np.expm1(mels) / bin_hz) * bin_hz
    low, peak, high = corners[:-2], corners[1:-1], corners[2:]
    hz = np.arange(_FFT_SIZE // 2 + 1)[:, None] * bin_hz
    triangles = np.maximum(np.minimum((hz - low) / (peak - low), (high - hz) / (high - peak)), 0)
    return np.asarray(triangles * 2 / (high - low), np.float32)


@cache
def _cosines() -> NDArray[np.float64]:
    """The first columns of the orthonormal DCT-II. Importing SciPy's would cost a worker 20 MB."""
    angles = np.pi * np.outer(np.arange(_N_FILTERS) + 0.5, np.arange(len(_LIFTER))) / _N_FILTERS
    return np.asarray(np.cos(angles) / np.linalg.norm(np.cos(angles), axis=0))


def _near_sound(energies: Energies) -> NDArray[np.bool_]:
    """Long silences would skew the cepstral mean, and take time to score."""
    padded = np.pad(10 * np.log10(energies.mean(axis=1)), (4, 3), "symmetric")
    levels_db = sliding_window_view(padded, 8).mean(axis=1)
    loudest = np.sort(levels_db)[-_KNOCK_FRAMES:][0]
    background = max(np.percentile(levels_db, 10), loudest - 55)
    sound = levels_db >= background + 0.25 * (loudest - background)
    near = sliding_window_view(np.pad(sound, _MARGIN_FRAMES), 2 * _MARGIN_FRAMES + 1)
    return np.asarray(near.any(axis=1))
