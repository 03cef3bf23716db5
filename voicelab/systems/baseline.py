"""What the open toolkits do with CAM++: the whole clip, a mean embedding, and the cosine."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from threadpoolctl import threadpool_limits

from voicecore.dsp.spectra import FRAMES_PER_SECOND, Floats, log_mel, power_spectra
from voicecore.engines.neural import NeuralEmbedder
from voicelab.errors import NotEnrolledError
from voicelab.systems.interface import About, Answer, Utterance

_LEAST_FRAMES = FRAMES_PER_SECOND // 10
_MOST_FRAMES = 60 * FRAMES_PER_SECOND  # Longer clips go in pieces, to bound memory.

# Both baselines hear the same utterance in turn, and share one pass of the network.
_outputs: WeakKeyDictionary[Utterance, dict[Path, list[Floats]]] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class Baseline:
    weights: Path
    as_exported: bool = True

    @property
    def about(self) -> About:
        cut = "" if self.as_exported else ", without the ReLU that this export ends in"
        return About(
            name="baseline" if self.as_exported else "baseline-unrectified",
            description=f"CAM++ on the whole clip{cut}, with a mean embedding and the cosine.",
            decides=False,
            files=(self.weights,),
        )

    def enrol(self, speaker: str, takes: Sequence[Utterance]) -> Floats:
        heard = [embedding for embedding in map(self._embed, takes) if embedding is not None]
        if not heard:
            raise NotEnrolledError("too_short")
        return _unit(np.mean(heard, axis=0))

    def compare(self, models: Sequence[Floats], utterance: Utterance) -> list[Answer]:
        if (embedding := self._embed(utterance)) is None:
            return [Answer(score=None, cannot_tell=True)] * len(models)
        return [Answer(score=float(model @ embedding)) for model in models]

    def forget(self, model: Floats) -> None:
        """Embeddings were only ever in memory."""

    def _embed(self, utterance: Utterance) -> Floats | None:
        known = _outputs.setdefault(utterance, {})
        if self.weights not in known:
            known[self.weights] = _run(_network(self.weights), utterance)
        if not (outputs := known[self.weights]):
            return None
        if self.as_exported and _network(self.weights).rectified:
            outputs = [np.maximum(output, 0) for output in outputs]
        return _unit(np.mean(outputs, axis=0))


def baselines(weights: Path) -> list[Baseline]:
    """Some exports end in a ReLU that the engine cuts off. Beating only those would be unfair."""
    as_it_is = Baseline(weights)
    if _network(weights).rectified:
        return [as_it_is, Baseline(weights, as_exported=False)]
    return [as_it_is]


@cache
def _network(weights: Path) -> NeuralEmbedder:
    threadpool_limits(1)
    return NeuralEmbedder(weights)


def _run(network: NeuralEmbedder, utterance: Utterance) -> list[Floats]:
    banks = log_mel(power_spectra(utterance.samples), 80)
    if len(banks) < _LEAST_FRAMES:
        return []
    pieces = np.array_split(banks, -(-len(banks) // _MOST_FRAMES))
    return [network.run_network(piece) for piece in pieces]


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-20), np.float32)
