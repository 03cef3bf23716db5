"""Ways to see a recording as frames. None changes with gain, and a fixed filter only moves the
mean, which each takes out."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voicecore.audio import RATE_HZ
from voicecore.dsp.activity import Recording
from voicecore.dsp.spectra import FRAME_SIZE, HOP_SIZE, Floats

_PATCH_FRAMES = 7
_PULSE_HOP_SIZE = 32
_PULSE_LAGS = (0, 1, 3)  # In hops of 2 ms.
_PULSE_KNEE_HZ = 1_500


@dataclass(frozen=True, slots=True, kw_only=True)
class Features:
    frames: Floats  # (n_frames, n_features), of the speech only.
    timbre: Floats  # The mean that was taken out, which is part voice and part microphone.


@dataclass(frozen=True, slots=True)
class Bank:
    """Triangular filters, evenly spaced below the knee and logarithmically above it."""

    low_hz: float
    high_hz: float
    n_filters: int
    knee_hz: float = 700  # The mel scale.

    def cepstra(self, recording: Recording, n_cepstra: int) -> tuple[Floats, Floats]:
        """Return every frame's cepstrum less the mean of the speech, and that mean's shape."""
        energies = recording.power @ _filters(self, recording.power.shape[1])
        cepstra = np.log(energies + np.float32(1e-7)) @ _cosines(self.n_filters, n_cepstra)
        mean = cepstra[recording.active].mean(axis=0)
        return cepstra - mean, mean[1:]  # The first is only loudness.


@dataclass(frozen=True, slots=True)
class Slopes:
    """Cepstra and their slopes, from coarse to fine."""

    bank: Bank
    n_cepstra: int
    n_slopes: int

    def features(self, recording: Recording) -> Features:
        cepstra, timbre = self.bank.cepstra(recording, self.n_cepstra)
        padded = np.pad(cepstra[:, : self.n_slopes], ((2, 2), (0, 0)), "edge")
        slopes = (2 * (padded[4:] - padded[:-4]) + padded[3:-1] - padded[1:-3]) / 10
        order = np.argsort(np.r_[: self.n_cepstra, : self.n_slopes], kind="stable")
        frames = np.hstack([cepstra, slopes])[recording.active][:, order]
        return Features(frames=frames, timbre=timbre)


@dataclass(frozen=True, slots=True)
class Patches:
    """The level, slope and curvature of each cepstral coefficient over 70 ms."""

    bank: Bank
    n_cepstra: int

    def features(self, recording: Recording) -> Features:
        cepstra, timbre = self.bank.cepstra(recording, self.n_cepstra)
        reach = _PATCH_FRAMES // 2
        padded = np.pad(cepstra, ((reach, reach), (0, 0)), "edge")
        patches = sliding_window_view(padded, _PATCH_FRAMES, axis=0)[recording.active]
        shapes = _cosines(_PATCH_FRAMES, 3) * np.hamming(_PATCH_FRAMES)[:, None].astype(np.float32)
        frames = patches.reshape(-1, _PATCH_FRAMES) @ shapes
        return Features(frames=frames.reshape(len(patches), -1), timbre=timbre)


@dataclass(frozen=True, slots=True)
class Pulses:
    """Cepstra of windows about one pitch period long, each beside two that closely follow it.

    They show how the spectrum changes as the vocal folds open and close, which the usual
    25 ms frame averages away.
    """

    low_hz: float
    high_hz: float
    window_size: int
    n_cepstra: int

    def features(self, recording: Recording) -> Features:
        emphasised = recording.samples[1:] - np.float32(0.97) * recording.samples[:-1]
        windows = sliding_window_view(emphasised, self.window_size)[::_PULSE_HOP_SIZE]
        middles = np.arange(len(windows)) * _PULSE_HOP_SIZE + self.window_size // 2
        nearest_frames = (middles - (FRAME_SIZE - HOP_SIZE) // 2) // HOP_SIZE
        waves, cosines = _pulse_transforms(self)
        squares = (windows[recording.active.take(nearest_frames, mode="clip")] @ waves) ** 2
        power = squares[:, : len(cosines)] + squares[:, len(cosines) :]
        cepstra = np.log(power / power.mean() + np.float32(1e-7)) @ cosines
        mean = cepstra.mean(axis=0)
        n_frames = len(cepstra) - max(_PULSE_LAGS)
        cepstra -= mean
        frames = np.hstack([cepstra[lag : lag + n_frames] for lag in _PULSE_LAGS])
        return Features(frames=frames, timbre=mean[1:])


FrontEnd = Slopes | Patches | Pulses


@cache
def _filters(bank: Bank, n_bins: int) -> Floats:
    bins = np.log1p(np.linspace(0, RATE_HZ / 2, n_bins) / bank.knee_hz)
    low, high = np.log1p(np.array([bank.low_hz, bank.high_hz]) / bank.knee_hz)
    edges, step = np.linspace(low, high, bank.n_filters + 2, retstep=True)
    return np.asarray(np.maximum(1 - np.abs(bins[:, None] - edges[1:-1]) / step, 0), np.float32)


@cache
def _cosines(n_points: int, n_cosines: int) -> Floats:
    angles = np.pi / n_points * np.outer(np.arange(n_points) + 0.5, np.arange(n_cosines))
    return np.asarray(np.cos(angles), np.float32)


@cache
def _pulse_transforms(pulses: Pulses) -> tuple[Floats, Floats]:
    """Return a windowed Fourier transform, and a cosine transform on a warped frequency axis."""
    size = pulses.window_size
    hz = np.fft.rfftfreq(size, 1 / RATE_HZ)
    hz = hz[(pulses.low_hz <= hz) & (hz <= pulses.high_hz)]
    angles = 2 * np.pi / RATE_HZ * np.outer(np.arange(size), hz)
    waves = np.hstack([np.cos(angles), np.sin(angles)]) * np.hanning(size + 2)[1:-1, None]
    warped = np.log1p(hz / _PULSE_KNEE_HZ)
    warped = (warped - warped[0]) / (warped[-1] - warped[0])
    cosines = np.cos(np.pi * np.outer(warped, np.arange(pulses.n_cepstra)))
    return waves.astype(np.float32), (cosines * np.gradient(warped)[:, None]).astype(np.float32)
