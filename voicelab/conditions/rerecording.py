"""A clip played by a small loudspeaker and recorded again (the model of Foomany 2010, ch. 7)."""

from dataclasses import dataclass

import numpy as np

from voicecore.audio import Samples
from voicecore.dsp.channels import add_noise, coloured_noise, equalise, reverberate
from voicelab.conditions.family import Family, Setting, as_loud_as

_AT_HZ = np.geomspace(50, 8_000, 24)
_AIR_DB_PER_METRE = 0.1 * (_AT_HZ / 8_000) ** 2
_CRITICAL_METRES = 0.8  # Where a living room's echoes are as loud as the direct sound.
_SNR_DB_AT_A_METRE = 28


@dataclass(frozen=True, slots=True)
class Rerecorded:
    metres: float

    def __call__(self, samples: Samples, rng: np.random.Generator) -> Samples:
        driven = np.tanh(samples / max(float(np.abs(samples).max()), 1e-9))
        loudspeaker_db = _response_db(rng, lowest_hz=rng.uniform(150, 400), ripple_db=3)
        microphone_db = _response_db(rng, lowest_hz=100, ripple_db=1.5)
        gains = 10 ** ((loudspeaker_db - _AIR_DB_PER_METRE * self.metres + microphone_db) / 20)
        played = equalise(driven, _AT_HZ.tolist(), gains.tolist())
        direct_db = 20 * np.log10(_CRITICAL_METRES / self.metres)
        heard = reverberate(played, rng, rt60_seconds=rng.uniform(0.3, 0.5), direct_db=direct_db)
        hiss = coloured_noise(len(heard), rng, slope=1)
        snr_db = _SNR_DB_AT_A_METRE - 20 * np.log10(self.metres)
        return as_loud_as(samples, add_noise(heard, hiss, snr_db=snr_db))


def _response_db(rng: np.random.Generator, *, lowest_hz: float, ripple_db: float) -> Samples:
    roll_off = -10 * np.log10(1 + (lowest_hz / _AT_HZ) ** 4)
    return np.asarray(roll_off + rng.normal(0, ripple_db, len(_AT_HZ)), np.float32)


FAMILIES = (
    Family(
        name="rerecorded",
        summary="A simulated loudspeaker, room and microphone",
        setting=Setting(unit="cm apart", default=60, lowest=10, highest=500, others=(30, 150)),
        make=lambda centimetres, _: Rerecorded(centimetres / 100),
    ),
)
