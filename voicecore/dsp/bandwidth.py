"""Tells telephone-band audio from full-band audio, whatever its sample rate claims."""

from enum import StrEnum

import numpy as np

from voicecore.dsp.activity import Recording
from voicecore.dsp.spectra import band_levels_db


class Band(StrEnum):
    WIDE = "wide"
    NARROW = "narrow"


def band_of(recording: Recording) -> Band:
    """Judge a recording that has some activity, by its levels relative to the voice's."""

    def peak_db(low_hz: float, high_hz: float) -> float:
        levels = band_levels_db(recording.power, low_hz, high_hz)
        return float(np.percentile(levels[recording.active], 95))

    voice_db = peak_db(120, 4_000)
    treble_db = peak_db(4_600, 7_000)
    treble_pause_db = float(np.median(band_levels_db(recording.power, 4_600, 7_000)))
    edge_db = peak_db(3_850, 4_150)

    # A codec at a low rate may end a little above the telephone's band.
    no_treble = treble_db < voice_db - 50 or peak_db(5_400, 7_000) < voice_db - 70
    only_hiss = treble_db < voice_db - 35 and treble_db < treble_pause_db + 3
    # Crude upsampling mirrors the voice about 4 kHz, which leaves a gap there.
    gap_db = min(treble_db, peak_db(3_000, 3_300)) - edge_db
    mirrored = edge_db < voice_db - 42 and gap_db > (9 if edge_db < voice_db - 55 else 18)
    return Band.NARROW if no_treble or only_hiss or mirrored else Band.WIDE
