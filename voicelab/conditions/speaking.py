"""Less speech, or faster speech."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import av
import numpy as np

from voicecore.audio import RATE_HZ, Samples
from voicelab.conditions.family import Family, Setting

_STEP = RATE_HZ // 100
_LEAD_IN = RATE_HZ // 5  # A quality screen needs a pause to judge the noise by.
_PADDING = RATE_HZ // 5  # Silence that pushes the end of the clip through the filter.


@dataclass(frozen=True, slots=True)
class Shortened:
    seconds: float

    def __call__(self, samples: Samples, rng: np.random.Generator) -> Samples:
        """Begin just before the speech does, or the clip might keep little but silence."""
        length = round(self.seconds * RATE_HZ)
        if len(samples) <= length:
            return samples
        powers = np.add.reduceat(samples**2, np.arange(0, len(samples), _STEP))
        onset = _STEP * int(np.argmax(powers >= np.quantile(powers, 0.95) / 30))
        start = min(max(onset - _LEAD_IN, 0), len(samples) - length)
        return samples[start : start + length]


@dataclass(frozen=True, slots=True)
class Hurried:
    tempo: float

    def __call__(self, samples: Samples, rng: np.random.Generator) -> Samples:
        """Overlap and add similar stretches of the waveform, which keeps the pitch."""
        padded = np.pad(samples, (0, _PADDING))
        frame = av.AudioFrame.from_ndarray(padded[None], format="flt", layout="mono")
        frame.sample_rate, frame.pts = RATE_HZ, 0
        graph = av.filter.Graph()
        source = graph.add_abuffer(
            sample_rate=RATE_HZ, format="flt", layout="mono", time_base=Fraction(1, RATE_HZ)
        )
        graph.link_nodes(source, graph.add("atempo", f"{self.tempo}"), graph.add("abuffersink"))
        graph.configure()
        graph.push(frame)
        graph.push(None)
        pieces = []
        with suppress(av.EOFError):
            while True:
                pieces.append(graph.pull().to_ndarray()[0])
        return np.asarray(np.concatenate(pieces)[: round(len(samples) / self.tempo)], np.float32)


FAMILIES = (
    Family(
        name="short",
        summary="Only the start of the speech",
        setting=Setting(unit="seconds", default=3, lowest=0.2, highest=60, others=(2,)),
        make=lambda seconds, _: Shortened(seconds),
    ),
    Family(
        name="fast",
        summary="Another tempo at the same pitch",
        setting=Setting(unit="times the tempo", default=1.25, lowest=0.5, highest=2, others=(1.5,)),
        make=lambda tempo, _: Hurried(tempo),
    ),
)
