"""Simulated channels, for degraded copies at enrolment, in training and in the lab."""

from collections.abc import Sequence

import numpy as np

from voicecore.audio import RATE_HZ, Samples, resample

LINE_RATE_HZ = 8_000


def equalise(samples: Samples, at_hz: Sequence[float], gains: Sequence[float]) -> Samples:
    """Filter without delay, by amplitude gains that are interpolated between frequencies."""
    size = _fft_size(len(samples) + RATE_HZ // 10)
    response = np.interp(np.fft.rfftfreq(size, 1 / RATE_HZ), at_hz, gains).astype(np.float32)
    filtered = np.fft.irfft(np.fft.rfft(samples, size) * response, size)
    return np.asarray(filtered[: len(samples)], np.float32)


def telephone_band(samples: Samples) -> Samples:
    """Only what every line carries."""
    return equalise(samples, (200, 350, 3_300, 3_600), (0, 1, 1, 0))


def handset(samples: Samples) -> Samples:
    """A usual line's filter, with its skirts."""
    return equalise(samples, (150, 300, 3_400, 3_900), (0, 1, 1, 0))


def telephone_line(samples: Samples) -> Samples:
    """300 to 3400 Hz, at 8 kHz, in 8-bit mu-law."""
    line = np.clip(resample(handset(samples), from_hz=RATE_HZ, to_hz=LINE_RATE_HZ), -1, 1)
    codes = np.rint(127 * np.log1p(255 * np.abs(line)) / np.log(256))
    line = (np.sign(line) * (256 ** (codes / 127) - 1) / 255).astype(np.float32)
    return resample(line, from_hz=LINE_RATE_HZ, to_hz=RATE_HZ)


def add_noise(samples: Samples, noise: Samples, *, snr_db: float) -> Samples:
    """Mix in `noise`, looped or cut to the same length."""
    noise = np.resize(noise, len(samples))
    ratio = np.mean(samples**2) / max(float(np.mean(noise**2)), 1e-20)
    return np.asarray(samples + noise * np.sqrt(ratio / 10 ** (snr_db / 10)), np.float32)


def coloured_noise(n_samples: int, rng: np.random.Generator, *, slope: float) -> Samples:
    """Return noise of RMS 1 whose power falls as frequency ** -slope: 0 is white, 1 pink."""
    at_hz = np.geomspace(50, RATE_HZ / 2, 32)
    white = rng.standard_normal(n_samples, np.float32)
    noise = equalise(white, at_hz.tolist(), (at_hz ** (-slope / 2)).tolist())
    return np.asarray(noise / noise.std(), np.float32)


def reverberate(
    samples: Samples, rng: np.random.Generator, *, rt60_seconds: float, direct_db: float
) -> Samples:
    """Add a room's decaying tail, `direct_db` weaker than the direct sound."""
    times = np.arange(round(rt60_seconds * RATE_HZ)) / RATE_HZ
    response = rng.standard_normal(len(times)) * 10 ** (-3 * times / rt60_seconds)
    response *= 10 ** (-direct_db / 20) / np.linalg.norm(response)
    response[0] = 1
    response = (response / np.linalg.norm(response)).astype(np.float32)
    size = _fft_size(len(samples) + len(response))
    wet = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size), size)
    return np.asarray(wet[: len(samples)], np.float32)


def _fft_size(at_least: int) -> int:
    step = 1 << max(at_least.bit_length() - 3, 0)  # A power of two times 4 to 8 is quick.
    return -(-at_least // step) * step
