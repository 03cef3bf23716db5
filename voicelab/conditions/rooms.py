"""Speech heard across a room."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from voicecore.audio import RATE_HZ, Samples
from voicecore.dsp.channels import reverberate
from voicelab.conditions.family import Family, as_loud_as
from voicelab.conditions.materials import any_of

_LEAD_IN = RATE_HZ // 500  # Keeps the rise of the direct sound.


@dataclass(frozen=True, slots=True)
class Room:
    responses: tuple[Path, ...]  # With none, the room is simulated.

    def __call__(self, samples: Samples, rng: np.random.Generator) -> Samples:
        if self.responses:
            return as_loud_as(samples, _convolve(samples, any_of(self.responses, rng)))
        rt60_seconds, direct_db = rng.uniform(0.3, 0.8), rng.uniform(-3, 6)
        wet = reverberate(samples, rng, rt60_seconds=rt60_seconds, direct_db=direct_db)
        return as_loud_as(samples, wet)


def _convolve(samples: Samples, response: Samples) -> Samples:
    """The clip keeps its length, so the delay before the direct sound is dropped."""
    arrival = int(np.argmax(np.abs(response) >= np.abs(response).max() / 10))
    response = response[max(arrival - _LEAD_IN, 0) :][: len(samples)]
    size = 1 << (len(samples) + len(response)).bit_length()
    wet = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size), size)
    return np.asarray(wet[: len(samples)], np.float32)


FAMILIES = (
    Family(
        name="room",
        summary="The impulse response of a room",
        make=lambda _, materials: Room(materials.real_rooms()),
    ),
)
