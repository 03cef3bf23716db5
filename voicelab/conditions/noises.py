"""Added noise. The SNR compares the mean power of the whole clip with that of the noise."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from voicecore.audio import RATE_HZ, Samples
from voicecore.dsp.channels import add_noise, coloured_noise
from voicelab.conditions.family import Family, Setting, within_full_scale
from voicelab.conditions.materials import Materials, any_of, stretch_of

SNR = Setting(unit="dB SNR", default=10, lowest=-20, highest=60, others=(20, 5))

_FILTER_ORDER = 4


@dataclass(frozen=True, slots=True)
class Noisy:
    source: Callable[[int, np.random.Generator], Samples]
    snr_db: float

    def __call__(self, samples: Samples, rng: np.random.Generator) -> Samples:
        noise = self.source(len(samples), rng)
        return within_full_scale(add_noise(samples, noise, snr_db=self.snr_db))


def _real(snr_db: float, materials: Materials) -> Noisy:
    files = materials.real_noises()
    return Noisy(partial(_recorded, files) if files else _simulated, snr_db)


def _recorded(files: tuple[Path, ...], length: int, rng: np.random.Generator) -> Samples:
    return stretch_of(any_of(files, rng), length, rng)


def _simulated(length: int, rng: np.random.Generator) -> Samples:
    """From white to brown, swelling and fading as traffic or wind does."""
    noise = coloured_noise(length, rng, slope=rng.uniform(0, 2))
    phases = 2 * np.pi * (rng.uniform(0.2, 2) * np.arange(length) / RATE_HZ + rng.random())
    return np.asarray(noise * (1 + rng.uniform(0, 0.8) * np.sin(phases)), np.float32)


def _white(length: int, rng: np.random.Generator) -> Samples:
    return rng.standard_normal(length, np.float32)


def _filtered(kind: str, at_hz: object, length: int, rng: np.random.Generator) -> Samples:
    from scipy import signal  # Slow to import, and most runs never need it.

    sections = signal.butter(_FILTER_ORDER, at_hz, kind, fs=RATE_HZ, output="sos")
    return np.asarray(signal.sosfilt(sections, _white(length, rng)), np.float32)


def _steady(
    name: str, summary: str, source: Callable[[int, np.random.Generator], Samples]
) -> Family:
    return Family(name=name, summary=summary, setting=SNR, make=lambda db, _: Noisy(source, db))


FAMILIES = (
    Family(name="noise", summary="An everyday noise", setting=SNR, make=_real),
    _steady("white", "White noise", _white),
    _steady("band", "Noise from 622 to 1352 Hz", partial(_filtered, "bandpass", (622, 1_352))),
    _steady("rumble", "Noise below 2 kHz", partial(_filtered, "lowpass", 2_000)),
)
