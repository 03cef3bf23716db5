"""Random voices and channels, since a small corpus hears each reader in only one room."""

import numpy as np

from voicecore.audio import RATE_HZ, Samples, resample
from voicecore.dsp.channels import add_noise, coloured_noise, equalise, reverberate

_BANDS_HZ = (0, 100, 200, 400, 800, 1_400, 2_200, 3_200, 4_400, 6_000, 8_000)


def change_speed(samples: Samples, factor: float) -> Samples:
    """Shift pitch and formants together, which makes a plausible other voice."""
    return resample(samples, from_hz=100 * round(RATE_HZ * factor / 100), to_hz=RATE_HZ)


def random_channel(samples: Samples, rng: np.random.Generator) -> Samples:
    """Another microphone, and perhaps another room and some noise."""
    gains = 10 ** (rng.normal(0, 4, len(_BANDS_HZ)) / 20)
    samples = equalise(samples, _BANDS_HZ, gains.tolist())
    if rng.random() < 0.6:
        rt60_seconds, direct_db = rng.uniform(0.15, 0.7), rng.uniform(-3, 15)
        samples = reverberate(samples, rng, rt60_seconds=rt60_seconds, direct_db=direct_db)
    if rng.random() < 0.7:
        noise = coloured_noise(len(samples), rng, slope=rng.uniform(0, 2))
        samples = add_noise(samples, noise, snr_db=rng.uniform(10, 35))
    return samples
