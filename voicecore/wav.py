"""The one upload format: 16-bit mono PCM WAV. Loads no speech library."""

import struct
from dataclasses import dataclass

from voicecore.errors import AudioTooLongError, BadAudioError

LOWEST_RATE_HZ = 8_000
HIGHEST_RATE_HZ = 96_000

_PCM = 1
_EXTENSIBLE = 0xFFFE
_PCM_GUID = bytes.fromhex("0100000000001000800000aa00389b71")
_MAX_CHUNKS = 32  # Keeps a file of a million empty chunks from costing a million steps.


@dataclass(frozen=True, slots=True)
class Pcm:
    rate_hz: int
    frames: memoryview  # Little-endian 16-bit samples.


def check_wav(data: bytes, *, max_seconds: float) -> None:
    """Refuse what `decode_wav` would refuse, from the headers alone."""
    read_pcm(data, max_seconds=max_seconds)


def read_pcm(data: bytes, *, max_seconds: float) -> Pcm:
    if not data:
        raise BadAudioError("The recording is empty.")
    if data[:4] != b"RIFF" or data[8:12] != b"WAVE":
        raise BadAudioError("The recording is not a WAV file.")
    form, frames = _form_and_frames(memoryview(data))
    rate_hz = _rate_hz(form)
    if not frames:
        raise BadAudioError("The recording is empty.")
    if len(frames) % 2:
        raise BadAudioError("The recording is cut short.")
    if len(frames) / 2 > max_seconds * rate_hz:
        raise AudioTooLongError(f"The recording is longer than {max_seconds:g} seconds.")
    return Pcm(rate_hz, frames)


def _form_and_frames(data: memoryview) -> tuple[memoryview, memoryview]:
    form = data[:0]
    start = 12
    for _ in range(_MAX_CHUNKS):
        if start + 8 > len(data):
            raise BadAudioError("The recording is cut short.")
        name, size = struct.unpack_from("<4sI", data, start)
        body = data[start + 8 : start + 8 + size]
        if len(body) < size:
            raise BadAudioError("The recording is cut short.")
        if name == b"data":
            return form, body
        if name == b"fmt ":
            form = body
        start += 8 + size + size % 2
    raise BadAudioError("The WAV file has too many chunks before its audio.")


def _rate_hz(form: memoryview) -> int:
    if len(form) < 16:
        raise BadAudioError("The WAV file does not state its format.")
    coding, channels, rate_hz, _, frame_size, bits = struct.unpack_from("<HHIIHH", form)
    is_pcm = coding == _PCM or (coding == _EXTENSIBLE and bytes(form[24:40]) == _PCM_GUID)
    if not is_pcm or (channels, frame_size, bits) != (1, 2, 16):
        raise BadAudioError("The recording must be 16-bit mono PCM.")
    if not LOWEST_RATE_HZ <= rate_hz <= HIGHEST_RATE_HZ:
        raise BadAudioError("The recording's sample rate must be from 8 to 96 kHz.")
    return int(rate_hz)
