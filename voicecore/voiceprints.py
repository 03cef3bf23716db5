"""A voiceprint, and its file format. docs/speech-engine.md specifies the bytes."""

import base64
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats
from voicecore.errors import BadVoiceprintError

FORMAT_VERSION = 1
MAX_BYTES = 2**20

_FORMAT = "sayso-voiceprint"
_NAME = re.compile(r"[a-z0-9][a-z0-9.-]{0,63}")


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Voiceprint:
    engine: str
    model_id: str
    # Embeddings as the model gave them, so that a new back end or threshold keeps them valid.
    templates: Mapping[Band, Floats] = field(repr=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Voiceprint) and self.to_bytes() == other.to_bytes()

    def to_bytes(self) -> bytes:
        """The same voiceprint always gives the same bytes, so they can be hashed."""
        fields = {
            "format": _FORMAT,
            "version": FORMAT_VERSION,
            "engine": self.engine,
            "model_id": self.model_id,
            "templates": {
                band.value: base64.b64encode(template.astype("<f4").tobytes()).decode()
                for band, template in self.templates.items()
            },
        }
        return json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            fields = json.loads(data) if len(data) <= MAX_BYTES else None
            if not isinstance(fields, dict) or fields.get("format") != _FORMAT:
                raise BadVoiceprintError("That is not a Sayso voiceprint.")
            if fields["version"] != FORMAT_VERSION:
                raise BadVoiceprintError("The voiceprint needs another version of Sayso.")
            stored = fields["templates"]
            bands = list(Band) if Band.WIDE in stored else [Band.NARROW]
            return cls(
                engine=_name(fields["engine"]),
                model_id=_name(fields["model_id"]),
                templates={band: _template(stored[band]) for band in bands},
            )
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise BadVoiceprintError("That is not a Sayso voiceprint, or is damaged.") from error


def _name(value: str) -> str:
    if not _NAME.fullmatch(value):  # Names are shown in messages and logs.
        raise ValueError("not a name")
    return value


def _template(encoded: str) -> Floats:
    vector = np.frombuffer(base64.b64decode(encoded, validate=True), "<f4")
    if not (np.all(np.abs(vector) <= 1) and abs(np.linalg.norm(vector) - 1) < 1e-3):
        raise ValueError("not a unit vector")
    return vector.astype(np.float32)
