"""A landline."""

import numpy as np

from voicecore.audio import RATE_HZ, Samples, resample
from voicecore.dsp.channels import equalise
from voicelab.conditions.family import Family

LINE_RATE_HZ = 8_000


def phone(samples: Samples, rng: np.random.Generator) -> Samples:
    line = np.clip(resample(handset(samples), from_hz=RATE_HZ, to_hz=LINE_RATE_HZ), -1, 1)
    codes = np.rint(127 * np.log1p(255 * np.abs(line)) / np.log(256))
    line = (np.sign(line) * (256 ** (codes / 127) - 1) / 255).astype(np.float32)
    return resample(line, from_hz=LINE_RATE_HZ, to_hz=RATE_HZ)


def handset(samples: Samples) -> Samples:
    return equalise(samples, (150, 300, 3_400, 3_900), (0, 1, 1, 0))


FAMILIES = (
    Family(name="phone", summary="300 to 3400 Hz at 8 kHz, in mu-law", make=lambda *_: phone),
)
