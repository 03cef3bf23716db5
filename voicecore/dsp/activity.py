"""Voice activity: which frames of a recording stand out from its background."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voicecore.audio import RATE_HZ, Samples
from voicecore.dsp.spectra import FRAMES_PER_SECOND, HOP_SIZE, Floats, band_levels_db, power_spectra

Mask = NDArray[np.bool_]

SILENCE_DB = -100.0  # Below what 16-bit samples can hold.

_SPEECH_RANGE_DB = 35.0
_ABOVE_NOISE_DB = 6.0
_STANDARD_LEVEL_DB = -18.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Recording:
    """Samples with the one analysis that every check shares."""

    samples: Samples
    power: Floats  # (n_frames, 257), scaled to a standard loudness so that gain cannot matter.
    active: Mask  # (n_frames,)
    loud_db: float  # The level of the louder syllables, before that scaling.
    noise_db: float  # The level of the pauses, likewise.

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE_HZ

    @property
    def active_seconds(self) -> float:
        return int(self.active.sum()) / FRAMES_PER_SECOND

    def near_activity(self, seconds: float) -> Mask:
        """Return the active frames and those within `seconds` of one."""
        reach = round(seconds * FRAMES_PER_SECOND)
        counts = np.convolve(self.active, np.ones(2 * reach + 1))
        return counts[reach : reach + len(self.active)] > 0


def analyse(samples: Samples) -> Recording:
    power = power_spectra(samples)
    levels = band_levels_db(power, 120, 4_000)  # Above hum and rumble.
    # Digital silence is padding or a noise gate, and says nothing about the room.
    heard = np.sort(levels[levels > SILENCE_DB])
    loud_db = noise_db = SILENCE_DB
    if len(heard):
        # By rank, so that neither one click nor a long pause sets the level.
        loud_db = float(heard[-1 - min(len(heard) // 20, FRAMES_PER_SECOND)])
        noise_db = float(heard[len(heard) // 20])
    margin_db = min(_ABOVE_NOISE_DB, (loud_db - noise_db) / 2)
    return Recording(
        samples=samples,
        power=power * np.float32(10 ** ((_STANDARD_LEVEL_DB - loud_db) / 10)),
        active=levels > max(loud_db - _SPEECH_RANGE_DB, noise_db + margin_db),
        loud_db=loud_db,
        noise_db=noise_db,
    )


def split(recording: Recording, *, active_seconds: float) -> list[Recording]:
    """Cut a recording into as many equal shares of its speech as have `active_seconds` each."""
    n_pieces = int(recording.active_seconds // active_seconds)
    if n_pieces < 2:
        return [recording]
    shares = np.array_split(np.flatnonzero(recording.active), n_pieces)
    cuts = [share[0] * HOP_SIZE for share in shares[1:]]
    return [analyse(piece) for piece in np.split(recording.samples, cuts)]
