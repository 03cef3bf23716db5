"""Embeds a recording with the trained parts."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from voicecore.dsp.activity import Recording
from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats
from voicecore.engines.backend import unit
from voicecore.engines.builtin.parts import PARTS, Part, Summary
from voicecore.engines.parameters import read_parameters, section

PARAMETERS_FILE = "builtin-extractors.npz"


@dataclass(frozen=True, slots=True, kw_only=True)
class _TrainedPart:
    part: Part
    summary: Summary
    centre: Floats  # (n_statistics,)
    axes: Floats  # (n_statistics, n_axes)

    def embed(self, recording: Recording) -> Floats:
        statistics = self.summary.of(self.part.front_end.features(recording))
        # Each part has its own length, so that one which noise has upset cannot drown the rest.
        return unit((statistics - self.centre) @ self.axes) * np.float32(self.part.n_axes**0.5)


class BuiltinEmbedder:
    def __init__(self, path: Path) -> None:
        parameters = read_parameters(path)
        self._parts = {
            band: [_load(part, section(parameters, f"{band}.{part.name}")) for part in parts]
            for band, parts in PARTS.items()
        }
        # Retraining makes old voiceprints meaningless, so it changes the id by itself.
        self.model_id = f"builtin-2-{hashlib.sha256(path.read_bytes()).hexdigest()[:12]}"

    def embed(self, recording: Recording, band: Band) -> Floats:
        """Embed a recording that has some activity, which the quality gate ensures."""
        return unit(np.concatenate([part.embed(recording) for part in self._parts[band]]))


def _load(part: Part, arrays: dict[str, Floats]) -> _TrainedPart:
    return _TrainedPart(
        part=part,
        summary=part.summary(**section(arrays, "summary")),
        centre=arrays["centre"],
        axes=arrays["axes"] * arrays["scales"],
    )
