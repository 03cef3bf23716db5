"""Made-up signals that are not speech, to train the speech detector and to test engines."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from voicecore.audio import RATE_HZ, Samples
from voicecore.dsp.channels import coloured_noise, equalise

Wave = NDArray[np.floating]


def irregular_signal(kind: str, seconds: float, rng: np.random.Generator) -> Samples:
    """Return a random signal of one of the `KINDS`, peaking at half of full scale."""
    wave = KINDS[kind](np.arange(round(seconds * RATE_HZ)) / RATE_HZ, rng)
    return np.asarray(0.5 * wave / max(np.abs(wave).max(), 1e-9), np.float32)


def _noise(times: Wave, rng: np.random.Generator) -> Wave:
    noise = coloured_noise(len(times), rng, slope=rng.uniform(-0.5, 2))
    at_hz = np.geomspace(100, 8_000, 10).tolist()
    return equalise(noise, at_hz, np.exp(rng.normal(0, rng.uniform(0, 2), 10)).tolist())


def _tones(times: Wave, rng: np.random.Generator) -> Wave:
    pitches_hz = np.exp(rng.uniform(np.log(80), np.log(3_500), rng.integers(1, 4)))
    return np.asarray(np.sin(2 * np.pi * pitches_hz[:, None] * times).sum(axis=0))


def _sweep(times: Wave, rng: np.random.Generator) -> Wave:
    ends_hz = rng.permutation([rng.uniform(50, 600), rng.uniform(800, 7_500)])
    progress = times / rng.uniform(0.2, times[-1] + 0.2) % 1
    pitch_hz = ends_hz[0] + (ends_hz[1] - ends_hz[0]) * progress ** rng.uniform(1, 3)
    return np.asarray(np.sin(2 * np.pi * np.cumsum(pitch_hz) / RATE_HZ))


def _buzz(times: Wave, rng: np.random.Generator) -> Wave:
    vibrato = rng.uniform(0, 0.3) ** 2 * 3 * np.sin(2 * np.pi * rng.uniform(0.3, 7) * times)
    return _harmonics(np.exp(rng.uniform(np.log(50), np.log(600)) + vibrato), rng)


def _melody(times: Wave, rng: np.random.Generator) -> Wave:
    notes = (times / rng.uniform(0.1, 0.6)).astype(int)
    semitones = rng.integers(0, 18, notes[-1] + 1)[notes]
    return _harmonics(rng.uniform(90, 500) * 2 ** (semitones / 12), rng)


def _clicks(times: Wave, rng: np.random.Generator) -> Wave:
    gap = round(RATE_HZ / np.exp(rng.uniform(np.log(2), np.log(60))))
    starts = np.arange(0, len(times), gap)
    impulses = np.zeros(len(times))
    impulses[starts if rng.random() < 0.5 else rng.integers(0, len(times), len(starts))] = 1
    ring = rng.standard_normal(400) * np.exp(-np.arange(400) / rng.uniform(0.1, 9) ** 2)
    return np.convolve(impulses, ring)[: len(times)]


def _harmonics(pitch_hz: Wave, rng: np.random.Generator) -> Wave:
    phase = (2 * np.pi * np.cumsum(pitch_hz) / RATE_HZ % (2 * np.pi)).astype(np.float32)
    numbers = np.arange(1, rng.integers(2, 40), rng.integers(1, 3), dtype=np.float32)[:, None]
    gains = numbers ** -rng.uniform(0, 2) * (numbers * pitch_hz < RATE_HZ / 2)
    return np.asarray(np.sum(gains * np.sin(numbers * phase), axis=0))


def _syllables(times: Wave, rng: np.random.Generator) -> Wave:
    """A loudness that rises and falls at about the rate of speech."""
    rate_hz = rng.uniform(1, 8)
    knots = np.arange(0, times[-1] + 1, 0.5 / rate_hz)
    wobble = np.interp(times, knots, rng.uniform(-1, 1, len(knots)))
    swing = np.sin(2 * np.pi * rate_hz * times) if rng.random() < 0.5 else wobble
    shapes = [(1 + swing) ** rng.uniform(0.7, 3), np.maximum(swing, 0), swing > 0]
    return np.asarray(shapes[rng.integers(len(shapes))], np.float64)


Generator = Callable[[Wave, np.random.Generator], Wave]


def _modulated(carrier: Generator) -> Generator:
    return lambda times, rng: carrier(times, rng) * _syllables(times, rng)


_STEADY = {"noise": _noise, "tones": _tones, "sweep": _sweep, "buzz": _buzz, "melody": _melody}
KINDS: Mapping[str, Generator] = {
    **_STEADY,
    **{f"modulated {name}": _modulated(carrier) for name, carrier in _STEADY.items()},
    "clicks": _clicks,
}
