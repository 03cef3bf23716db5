"""A trip through a real encoder and its decoder. PyAV can encode neither AMR nor GSM."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, cast

import av
import numpy as np

from voicecore.audio import RATE_HZ, Samples, resample
from voicecore.dsp.channels import LINE_RATE_HZ, handset
from voicelab.conditions.family import Family, Setting
from voicelab.errors import BadConditionError

_PADDING = RATE_HZ // 5  # Silence that pushes the end of the clip through a codec's delay.


@dataclass(frozen=True, slots=True)
class Coded:
    encoder: str
    rate_hz: int
    kilobits: float = 0  # 0 where the codec has only one rate.
    options: Mapping[str, str] = field(default_factory=dict)
    decoder_options: Mapping[str, str] = field(default_factory=dict)  # What a file would tell it.

    def __call__(self, samples: Samples, rng: np.random.Generator) -> Samples:
        padded = np.pad(
            handset(samples) if self.rate_hz == LINE_RATE_HZ else samples, (0, _PADDING)
        )
        sent = np.clip(resample(padded, from_hz=RATE_HZ, to_hz=self.rate_hz), -1, 1)
        frame = av.AudioFrame.from_ndarray(sent[None], format="flt", layout="mono")
        frame.sample_rate, frame.pts = self.rate_hz, 0
        encoder, decoder = self.open()
        packets = [*encoder.encode(frame), *encoder.encode(None), None]
        frames = [frame for packet in packets for frame in decoder.decode(packet)]
        to_ours = av.AudioResampler(format="flt", layout="mono", rate=RATE_HZ, frame_size=RATE_HZ)
        pieces = [piece for frame in [*frames, None] for piece in to_ours.resample(frame)]
        received = np.concatenate([piece.to_ndarray()[0] for piece in pieces])
        return np.asarray(np.clip(received[: len(samples)], -1, 1), np.float32)

    def open(self) -> tuple[av.AudioCodecContext, av.AudioCodecContext]:
        encoder = self._context(self.encoder, "w")
        encoder.format = (encoder.codec.audio_formats or [av.AudioFormat("s16")])[0]
        encoder.bit_rate = round(self.kilobits * 1_000)
        encoder.options = dict(self.options)
        encoder.open()
        decoder = self._context(encoder.codec.canonical_name, "r")
        decoder.extradata = encoder.extradata
        decoder.options = dict(self.decoder_options)
        return encoder, decoder

    def _context(self, name: str, mode: Literal["r", "w"]) -> av.AudioCodecContext:
        context = cast(av.AudioCodecContext, av.CodecContext.create(name, mode))
        context.sample_rate, context.layout, context.thread_count = self.rate_hz, "mono", 1
        return context


def _family(name: str, summary: str, codec: Coded, setting: Setting | None = None) -> Family:
    def make(kilobits: float, _: object) -> Coded:
        chosen = replace(codec, kilobits=kilobits) if setting else codec
        try:
            chosen(np.zeros(RATE_HZ // 10, np.float32), np.random.default_rng(0))
        except (av.FFmpegError, ValueError) as error:
            raise BadConditionError(f"This build of PyAV cannot make {name}: {error}") from error
        return chosen

    return Family(name=name, summary=summary, setting=setting, make=make)


def _kilobits(default: float, lowest: float, highest: float, *others: float) -> Setting:
    return Setting(unit="kbit/s", default=default, lowest=lowest, highest=highest, others=others)


FAMILIES = (
    _family(
        "opus",
        "Opus, as in web calls",
        Coded("libopus", RATE_HZ, options={"application": "voip"}),
        _kilobits(12, 6, 128, 24, 6),
    ),
    _family("alaw", "G.711 A-law, as on European landlines", Coded("pcm_alaw", LINE_RATE_HZ)),
    _family("g722", "G.722 at 64 kbit/s, as in HD voice", Coded("g722", RATE_HZ)),
    _family("g723", "G.723.1 at 6.3 kbit/s, as in old VoIP", Coded("g723_1", LINE_RATE_HZ, 6.3)),
    _family(
        "g726",
        "G.726 at 32 kbit/s, as in cordless phones",
        Coded("g726", LINE_RATE_HZ, 32, decoder_options={"bits_per_coded_sample": "4"}),
    ),
    _family("msbc", "mSBC, as in Bluetooth headsets", Coded("sbc", RATE_HZ, 0, {"msbc": "1"})),
    _family("aac", "AAC, as in voice memos", Coded("aac", RATE_HZ), _kilobits(24, 8, 96)),
    _family("mp3", "MP3", Coded("libmp3lame", RATE_HZ), _kilobits(24, 8, 160)),
    _family("nellymoser", "Nellymoser Asao, as in Flash", Coded("nellymoser", RATE_HZ)),
    _family("realaudio", "RealAudio 1, a VSELP at 8 kbit/s", Coded("real_144", LINE_RATE_HZ, 8)),
)
