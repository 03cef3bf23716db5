"""Synthetic speech from Piper, for the tour, the lab and tests."""

import threading
import zlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.signal import resample_poly

from voicecore.downloads import HubFile, fetch
from voicecore.errors import BadTextError, ModelUnavailableError

if TYPE_CHECKING:
    from piper import PiperVoice

_RATE_HZ = 16_000
_PEAK = 0.5  # Piper peaks at full scale, which would read as clipping.
_MARGIN_SECONDS = 0.3
_NOISE_FLOOR_RMS = 3e-4  # -70 dB, as from a good microphone in a quiet room.


def _voice_file(voice: str, suffix: str, sha256: str, size: int) -> HubFile:
    path = f"en/en_US/{voice}/medium/en_US-{voice}-medium.{suffix}"
    return HubFile("rhasspy/piper-voices", "main", path, sha256, size)


# Each voice's weights and settings, pinned by their hashes.
VOICES = {
    "john": (
        _voice_file(
            "john",
            "onnx",
            "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988",
            63_531_379,
        ),
        _voice_file(
            "john",
            "onnx.json",
            "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a",
            4_965,
        ),
    ),
    "ljspeech": (
        _voice_file(
            "ljspeech",
            "onnx",
            "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
            63_531_379,
        ),
        _voice_file(
            "ljspeech",
            "onnx.json",
            "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
            4_972,
        ),
    ),
}

_loading = threading.Lock()


def synthesise(text: str, *, voice: str, folder: Path) -> NDArray[np.float32]:
    """Return `text` spoken by one of VOICES, whose files are kept in `folder`.

    Returns: shape (n_samples,), mono, 16 kHz. The same arguments give the same samples.
    """
    with _loading:
        speaker = _load(voice, folder)
    sentences = [chunk.audio_float_array for chunk in speaker.synthesize(text)]
    if not sentences:
        raise BadTextError("There is nothing to say in that text.")
    speech = resample_poly(np.concatenate(sentences), _RATE_HZ, speaker.config.sample_rate)
    padded = np.pad(_PEAK * speech, round(_MARGIN_SECONDS * _RATE_HZ))
    rng = np.random.default_rng(zlib.crc32(f"{voice} {text}".encode()))
    return np.asarray(padded + rng.normal(0, _NOISE_FLOOR_RMS, len(padded)), dtype=np.float32)


@cache
def _load(voice: str, folder: Path) -> "PiperVoice":
    if voice not in VOICES:
        raise ModelUnavailableError(f"There is no voice {voice!r}. Choose from {sorted(VOICES)}.")
    try:
        from piper import PiperVoice
    except ImportError as error:
        raise ModelUnavailableError(
            "Synthetic speech needs Piper: pip install 'sayso[tour]'."
        ) from error
    weights, settings = (fetch(file, folder) for file in VOICES[voice])
    speaker = PiperVoice.load(weights, settings, download_dir=folder)
    # Piper draws its variation inside the model, with no seed, so switch it off.
    speaker.config.noise_scale = speaker.config.noise_w_scale = 0.0
    return speaker
