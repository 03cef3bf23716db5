"""Recordings in and out. Everything past this module is mono, 16 kHz, full scale 1.0."""

import io
import wave
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import TypeAlias

import av
import numpy as np
from numpy.typing import NDArray

from voicecore.errors import AudioTooLongError, BadAudioError
from voicecore.wav import read_pcm

Samples = NDArray[np.float32]
AudioPacket: TypeAlias = "av.Packet[av.AudioStream]"

RATE_HZ = 16_000
MAX_FILE_MEGABYTES = 64
MAX_FILE_SECONDS = 300

_FILE_RATES_HZ = range(4_000, 384_001)
_MAX_PACKETS = MAX_FILE_SECONDS * 1_000
_LOUDEST_SAMPLE = 1_000.0  # Float files may overshoot full scale, but not by 60 dB.
# Only containers that hold their own audio. Playlists and scripts name other files or URLs.
_SELF_CONTAINED = {
    "format_whitelist": "aac,aiff,amr,asf,au,caf,flac,matroska,mov,mp3,nistsphere,ogg,w64,wav,wv",
    "protocol_whitelist": "none",
}


def decode_file(path: Path) -> Samples:
    """Decode the first audio stream of a file, judging its format by content and not by name."""
    with _frames_of(path) as frames:
        samples = _to_mono(frames, RATE_HZ)
    if not np.all(np.abs(samples) <= _LOUDEST_SAMPLE):  # Also false for NaN.
        raise BadAudioError("The file holds samples that are not sound levels.")
    return samples


def check_file(path: Path) -> None:
    """Raise most of what `decode_file` would, at a tenth of its cost."""
    with _frames_of(path) as frames:
        next(frames)


def decode_wav(data: bytes, *, max_seconds: float) -> Samples:
    """Decode an upload. No container parser or codec ever sees these untrusted bytes."""
    pcm = read_pcm(data, max_seconds=max_seconds)
    samples = np.frombuffer(pcm.frames, dtype="<i2").astype(np.float32) / np.float32(32_768)
    return resample(samples, from_hz=pcm.rate_hz, to_hz=RATE_HZ)


def encode_wav(samples: Samples, *, rate_hz: int = RATE_HZ) -> bytes:
    """Return 16-bit mono WAV at `rate_hz`, as a browser would upload it."""
    scaled = np.rint(resample(samples, from_hz=RATE_HZ, to_hz=rate_hz) * 32_768)
    content = io.BytesIO()
    with wave.open(content, "wb") as writer:
        writer.setparams((1, 2, rate_hz, 0, "NONE", ""))
        writer.writeframes(np.clip(scaled, -32_768, 32_767).astype(np.int16).tobytes())
    return content.getvalue()


def resample(samples: Samples, *, from_hz: int, to_hz: int) -> Samples:
    if from_hz == to_hz or not len(samples):
        return samples
    # A second at a time: the resampler's buffers grow with its input, and outlive it until
    # Python next collects garbage. In one piece, 30 s left 32 MB behind.
    seconds = (samples[start : start + from_hz] for start in range(0, len(samples), from_hz))
    return _to_mono((_frame(second, from_hz) for second in seconds), to_hz)


def _frame(samples: Samples, rate_hz: int) -> av.AudioFrame:
    plane = np.ascontiguousarray(samples[None], dtype=np.float32)
    frame = av.AudioFrame.from_ndarray(plane, format="fltp", layout="mono")
    frame.sample_rate = rate_hz
    return frame


@contextmanager
def _frames_of(path: Path) -> Iterator[Iterator[av.AudioFrame]]:
    content = io.BytesIO(_read(path))
    try:
        with av.open(
            content, "r", container_options=_SELF_CONTAINED, metadata_errors="ignore"
        ) as container:
            if not container.streams.audio:
                raise BadAudioError("The file has no audio in it.")
            packets = _packets_within_limits(container.demux(container.streams.audio[0]))
            yield _frames_within_limits(frame for p in packets for frame in p.decode())
    except (av.FFmpegError, ValueError, OSError) as error:
        raise BadAudioError("The file is damaged, or is not audio in a known format.") from error


def _read(path: Path) -> bytes:
    limit = MAX_FILE_MEGABYTES * 2**20
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise BadAudioError(f"The file cannot be read: {error.strerror}.") from error
    if not content:
        raise BadAudioError("The file is empty.")
    if len(content) > limit:
        raise AudioTooLongError(f"The file is larger than {MAX_FILE_MEGABYTES} MB.")
    return content


def _packets_within_limits(packets: Iterable[AudioPacket]) -> list[AudioPacket]:
    """Refuse a long file before decoding any of it. Its header may give no duration, or a guess."""
    kept = []
    seconds = 0.0
    for packet in packets:
        kept.append(packet)
        seconds += (packet.duration or 0) * float(packet.time_base or 0)
        _require_short(seconds)
        if len(kept) > _MAX_PACKETS:
            raise BadAudioError("The file is cut into too many pieces to be a recording.")
    return kept


def _frames_within_limits(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    # Counted again, because packets may understate what they hold.
    seconds = 0.0
    for frame in frames:
        if frame.sample_rate not in _FILE_RATES_HZ:
            raise BadAudioError("The file's sample rate must be from 4 to 384 kHz.")
        seconds += frame.samples / frame.sample_rate
        _require_short(seconds)
        yield frame
    if not seconds:
        raise BadAudioError("The file has no audio in it.")


def _require_short(seconds: float) -> None:
    if seconds > MAX_FILE_SECONDS + 0.5:  # Codecs pad both ends.
        raise AudioTooLongError(f"The recording is longer than {MAX_FILE_SECONDS} seconds.")


def _to_mono(frames: Iterable[av.AudioFrame], rate_hz: int) -> Samples:
    pieces = [np.zeros(0, np.float32)]
    # A stream may change its form midway, and a resampler takes only one.
    for _, run in groupby(frames, lambda f: (f.format.name, f.layout.name, f.sample_rate)):
        resampler = av.AudioResampler(format="flt", rate=rate_hz, frame_size=rate_hz)
        for frame in run:
            pieces += map(_mean_of_channels, resampler.resample(frame))
        pieces += map(_mean_of_channels, resampler.resample(None))
    return np.concatenate(pieces)


def _mean_of_channels(frame: av.AudioFrame) -> Samples:
    # FFmpeg's own downmix raises the level by 3 dB, which would look like clipping.
    channels = frame.to_ndarray().reshape(frame.samples, -1)
    with np.errstate(all="ignore"):  # Infinities are refused once the file is decoded.
        return np.asarray(channels.mean(axis=1), np.float32)
