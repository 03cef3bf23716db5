"""What the checks and the lab need from a speaker engine."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from voicecore.cards import ModelCard
from voicecore.dsp.activity import Recording
from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats
from voicecore.engines.backend import Backend


class Embedder(Protocol):
    @property
    def model_id(self) -> str:
        """Changes whenever embeddings stop being comparable with earlier ones."""

    def embed(self, recording: Recording, band: Band) -> Floats:
        """Return a unit vector for the voice, using only what lies within `band`."""


class Engine(Protocol):
    """An embedder that passed its self-test, with the back ends calibrated for it."""

    @property
    def card(self) -> ModelCard: ...

    @property
    def embedder(self) -> Embedder: ...

    @property
    def backends(self) -> Mapping[Band, Backend]: ...

    @property
    def words_model(self) -> Path | None:
        """The second opinion on words, where there is one."""
