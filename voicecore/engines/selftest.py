"""Recognises weights by what they make of a fixed signal.

With missing or wrong weights every stranger can score 0.99. A file hash would catch that too,
but it would also refuse another export of the same weights.
"""

import numpy as np

from voicecore.audio import RATE_HZ
from voicecore.dsp.activity import Recording, analyse
from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats
from voicecore.engines.interfaces import Embedder
from voicecore.errors import SelfTestError

_LEAST_COSINE = 0.999


def probe_embeddings(embedder: Embedder) -> Floats:
    """Return shape (n_bands, n_dimensions). Calibration stores this as the expected answer."""
    probe = _probe()
    return np.stack([embedder.embed(probe, band) for band in Band])


def run_self_test(embedder: Embedder, expected: Floats) -> None:
    failure = SelfTestError(f"The speaker model is not {embedder.model_id}: its self-test failed.")
    try:
        with np.errstate(all="ignore"):
            found = probe_embeddings(embedder)
    except Exception as error:  # Foreign weights can fail in any way at all.
        raise failure from error
    if found.shape != expected.shape or not np.all((found * expected).sum(1) >= _LEAST_COSINE):
        raise failure


def _probe() -> Recording:
    """A buzz with gliding pitch and formants. Nothing is random, so no library can change it."""
    times = np.arange(3 * RATE_HZ // 2, dtype=np.float64) / RATE_HZ
    pitch_hz = 140 + 30 * np.sin(2 * np.pi * 0.9 * times)
    harmonics = np.arange(1, 46, dtype=np.float64)[:, None]
    gains = 0.02 + sum(
        1 / (1 + ((harmonics * pitch_hz - hz * (1 + 0.3 * np.sin(rate * times))) / 120) ** 2)
        for hz, rate in ((550, 17), (1_500, 11), (2_700, 7))
    )
    buzz = np.sum(gains * np.sin(2 * np.pi * harmonics * np.cumsum(pitch_hz) / RATE_HZ), axis=0)
    syllables = 0.05 + np.sin(2 * np.pi * 2 * times) ** 2
    return analyse((0.1 * buzz * syllables).astype(np.float32))
