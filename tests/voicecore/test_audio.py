import io
import struct
import wave

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecore import audio
from voicecore.audio import decode_file, decode_wav, encode_wav
from voicecore.errors import AudioTooLongError, BadAudioError
from voicecore.wav import check_wav

TONE = (0.5 * np.sin(2 * np.pi * 440 * np.arange(16_000) / 16_000)).astype(np.float32)
SMALL_WAV = encode_wav(TONE[:200])


def wav(frames, *, channels=1, width=2, rate_hz=16_000):
    content = io.BytesIO()
    with wave.open(content, "wb") as writer:
        writer.setparams((channels, width, rate_hz, 0, "NONE", ""))
        writer.writeframes(frames)
    return content.getvalue()


def encode(path, samples, *, container, codec, rate_hz=16_000):
    with av.open(str(path), "w", format=container) as output:
        stream = output.add_stream(codec, rate=rate_hz, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
        frame.sample_rate = 16_000
        output.mux(stream.encode(frame) + stream.encode(None))
    return path


def pitch_hz(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * 16_000 / len(samples)


@pytest.mark.parametrize("rate_hz", [8_000, 16_000, 22_050, 44_100, 48_000, 96_000])
def test_an_upload_at_any_rate_decodes_to_the_same_sound(rate_hz):
    samples = decode_wav(encode_wav(TONE, rate_hz=rate_hz), max_seconds=2)
    assert samples.dtype == np.float32
    assert len(samples) == pytest.approx(16_000, abs=2)
    assert samples[100:15_900] == pytest.approx(TONE[100:15_900], abs=0.002)


def test_sound_above_eight_kilohertz_is_removed_and_not_folded_down():
    whistle = 16_000 * np.sin(2 * np.pi * 12_000 * np.arange(48_000) / 48_000)
    samples = decode_wav(wav(whistle.astype("<i2").tobytes(), rate_hz=48_000), max_seconds=2)
    assert np.abs(samples[100:-100]).max() < 0.001


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (wav(b""), "empty"),
        (b"OggS" + bytes(100), "not a WAV"),
        (SMALL_WAV[:-2], "cut short"),
        (SMALL_WAV[:30], "cut short"),
        (wav(bytes(400), channels=2), "16-bit mono"),
        (wav(bytes(300), width=3), "16-bit mono"),
        (wav(bytes(400), rate_hz=7_999), "8 to 96 kHz"),
        (wav(bytes(400), rate_hz=96_001), "8 to 96 kHz"),
        (SMALL_WAV[:12] + SMALL_WAV[36:], "does not state its format"),
        (SMALL_WAV[:12] + b"JUNK\0\0\0\0" * 100 + SMALL_WAV[12:], "too many chunks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_upload_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadAudioError, match=cause):
        check_wav(data, max_seconds=10)


def test_an_upload_may_be_exactly_as_long_as_the_limit():
    check_wav(wav(bytes(32_000)), max_seconds=1)
    with pytest.raises(AudioTooLongError):
        check_wav(wav(bytes(32_002)), max_seconds=1)


def test_an_odd_sized_chunk_before_the_audio_is_skipped():
    tagged = SMALL_WAV[:36] + b"LIST" + struct.pack("<I", 3) + b"abc\0" + SMALL_WAV[36:]
    assert decode_wav(tagged, max_seconds=1) == pytest.approx(TONE[:200], abs=1e-4)


@given(st.integers(0, 43), st.binary(min_size=1, max_size=4))
def test_an_upload_with_a_damaged_header_decodes_or_is_refused(position, damage):
    data = SMALL_WAV[:position] + damage + SMALL_WAV[position + len(damage) :]
    try:
        check_wav(data, max_seconds=1)
    except (BadAudioError, AudioTooLongError):
        return
    assert np.isfinite(decode_wav(data, max_seconds=1)).all()


@pytest.mark.parametrize(
    ("container", "codec"),
    [("flac", "flac"), ("ogg", "libopus"), ("webm", "libopus"), ("mp4", "aac"), ("mp3", "mp3")],
)
def test_a_file_is_decoded_by_its_content_and_not_its_name(tmp_path, container, codec):
    samples = decode_file(encode(tmp_path / "lie.wav", TONE, container=container, codec=codec))
    assert pitch_hz(samples) == pytest.approx(440, abs=2)


def test_stereo_keeps_its_level(tmp_path):
    both = np.repeat(np.rint(TONE * 32_768).astype("<i2"), 2)
    (tmp_path / "a.wav").write_bytes(wav(both.tobytes(), channels=2))
    assert decode_file(tmp_path / "a.wav") == pytest.approx(TONE, abs=1e-4)


@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile other.wav\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.wav\n#EXT-X-ENDLIST\n",
    ],
    ids=["concat", "hls"],
)
def test_a_playlist_is_not_followed(tmp_path, monkeypatch, script):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.wav").write_bytes(encode_wav(TONE))
    (tmp_path / "list.m3u8").write_text(script)
    with pytest.raises(BadAudioError):
        decode_file(tmp_path / "list.m3u8")


def test_a_small_file_that_holds_too_many_minutes_is_refused(tmp_path):
    silence = np.zeros((audio.MAX_FILE_SECONDS + 1) * 16_000, np.float32)
    with pytest.raises(AudioTooLongError, match="300 seconds"):
        decode_file(encode(tmp_path / "long", silence, container="flac", codec="flac"))


def test_a_file_over_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(audio.MAX_FILE_MEGABYTES * 2**20 + 1)
    with pytest.raises(AudioTooLongError, match="64 MB"):
        decode_file(tmp_path / "big")


def test_a_float_file_with_a_nan_is_refused(tmp_path):
    samples = np.where(np.arange(16_000) == 500, np.float32("nan"), TONE)
    with pytest.raises(BadAudioError, match="not sound levels"):
        decode_file(encode(tmp_path / "nan", samples, container="wav", codec="pcm_f32le"))


@given(st.integers(0, 60), st.binary(min_size=1, max_size=4), st.integers(0, len(SMALL_WAV)))
def test_a_damaged_file_decodes_or_is_refused(tmp_path_factory, position, damage, length):
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes((SMALL_WAV[:position] + damage + SMALL_WAV[position + len(damage) :])[:length])
    try:
        samples = decode_file(path)
    except (BadAudioError, AudioTooLongError):
        return
    assert np.isfinite(samples).all()
