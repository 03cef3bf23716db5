"""The speaker check itself: one voice, embedded once, against any number of voiceprints."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voicecore.dsp.activity import Recording
from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats
from voicecore.engines.interfaces import Engine
from voicecore.voiceprints import Voiceprint


@dataclass(frozen=True, slots=True, kw_only=True)
class Voice:
    band: Band
    embedding: Floats


def listen(engine: Engine, recording: Recording, band: Band) -> Voice:
    return Voice(band=band, embedding=engine.embedder.embed(recording, band))


def scores(engine: Engine, voiceprints: Sequence[Voiceprint], voice: Voice) -> Floats:
    """Return a log-likelihood ratio for each. All must have a template in the voice's band."""
    templates = np.stack([voiceprint.templates[voice.band] for voiceprint in voiceprints])
    return engine.backends[voice.band].scores(templates, voice.embedding[None])[:, 0]
