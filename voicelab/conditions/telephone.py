"""A landline."""

import numpy as np

from voicecore.audio import Samples
from voicecore.dsp.channels import telephone_line
from voicelab.conditions.family import Family


def phone(samples: Samples, rng: np.random.Generator) -> Samples:
    return telephone_line(samples)


FAMILIES = (
    Family(name="phone", summary="300 to 3400 Hz at 8 kHz, in mu-law", make=lambda *_: phone),
)
