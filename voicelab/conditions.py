"""What may happen to a test clip on its way to the verifier. Enrolment stays clean."""

from collections.abc import Callable, Mapping

import numpy as np

from voicecore.audio import RATE_HZ, Samples, resample
from voicecore.dsp.channels import add_noise, coloured_noise, equalise

Condition = Callable[[Samples, np.random.Generator], Samples]


def clean(samples: Samples, rng: np.random.Generator) -> Samples:
    return samples


def noise(samples: Samples, rng: np.random.Generator) -> Samples:
    """Steady noise, from white to brown, at 15 dB SNR."""
    hiss = coloured_noise(len(samples), rng, slope=rng.uniform(0, 2))
    return add_noise(samples, hiss, snr_db=15)


def phone(samples: Samples, rng: np.random.Generator) -> Samples:
    """300 to 3400 Hz, at 8 kHz, in 8-bit mu-law."""
    filtered = equalise(samples, (150, 300, 3_400, 3_900), (0, 1, 1, 0))
    line = np.clip(resample(filtered, from_hz=RATE_HZ, to_hz=8_000), -1, 1)
    codes = np.rint(127 * np.log1p(255 * np.abs(line)) / np.log(256))
    line = (np.sign(line) * (256 ** (codes / 127) - 1) / 255).astype(np.float32)
    return resample(line, from_hz=8_000, to_hz=RATE_HZ)


CONDITIONS: Mapping[str, Condition] = {"clean": clean, "noise": noise, "phone": phone}
