"""Asks the recogniser about the parts of a reading that the HMMs cannot settle."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from voicecore import numerals
from voicecore.audio import RATE_HZ, Samples
from voicecore.dsp.spectra import Floats
from voicecore.words.alignment import Span
from voicecore.words.recogniser.spelling import Transcript, n_letters

if TYPE_CHECKING:
    from voicecore.words.recogniser.letters import Recogniser

_CONTEXT_SECONDS = 0.3  # Words this near are heard too.
_MARGIN_SECONDS = 0.15  # Of the pause beyond them.


def open_recogniser(words_model: Path) -> "Recogniser":
    from voicecore.words.recogniser.letters import load_recogniser  # Imports ONNX Runtime.

    return load_recogniser(words_model)


class SecondOpinion:
    """On one recording. It listens only to what it is asked about, and to that only once."""

    def __init__(
        self, words_model: Path, samples: Samples, words: Sequence[str], spans: Sequence[Span]
    ) -> None:
        self._words_model, self._samples = words_model, samples
        self._words, self._spans = words, spans
        self._heard: dict[tuple[int, int], Transcript] = {}

    def cost_per_letter(self) -> float:
        """Return how far the whole text falls short of what was heard, in nats."""
        cost = self._hear(0, len(self._words)).costs([self._words])[0]
        # A word that matches anything must not thin out the cost of the others.
        return float(cost) / n if (n := n_letters(self._words)) else np.inf

    def gains(self, start: int, stop: int, rivals: Sequence[str]) -> Floats:
        """Return how much better each rival fits than words[start:stop] do, in nats.

        The rival ANY_WORD stands for whatever was heard there.
        """
        written = " ".join(self._words[start:stop])
        own = list(numerals.readings(written)) if written[0].isdigit() else [written]
        earliest = self._spans[start].start - _CONTEXT_SECONDS
        latest = self._spans[stop - 1].end + _CONTEXT_SECONDS
        near = [n for n, s in enumerate(self._spans) if s.end > earliest and s.start < latest]
        first, last = near[0], near[-1] + 1
        before, after = self._words[first:start], self._words[stop:last]
        texts = [[*before, *middle.split(), *after] for middle in (*own, *rivals)]
        costs = self._hear(first, last).costs(texts)
        if math.isinf(own_cost := costs[: len(own)].min()):  # Too brief to hold the right words.
            return np.full(len(rivals), np.inf, np.float32)
        return np.asarray(own_cost - costs[len(own) :])

    def _hear(self, first: int, last: int) -> Transcript:
        if (first, last) not in self._heard:
            spans = self._spans
            start = max(spans[first].start - _MARGIN_SECONDS, spans[first - 1].end if first else 0)
            end = min(
                [spans[last - 1].end + _MARGIN_SECONDS, *(s.start for s in spans[last : last + 1])]
            )
            heard = self._samples[round(start * RATE_HZ) : round(end * RATE_HZ) + RATE_HZ // 80]
            self._heard[first, last] = Transcript(open_recogniser(self._words_model).letters(heard))
        return self._heard[first, last]
