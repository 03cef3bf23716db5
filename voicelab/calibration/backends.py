"""Fits a back end: what varies within one speaker, and a cohort of other voices."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats
from voicecore.engines.backend import Backend, unit
from voicelab.calibration.speakers import Speaker
from voicelab.errors import BadCorpusError


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    shrinkage: float  # Towards plain cosine, in units of the mean within-speaker variance.
    nearest: int
    cohort_weight: float
    # The promise is 0.1%. The rate swings from one set of speakers to the next, since a few
    # pairs of similar voices make most false matches, so the fit aims well below it.
    false_match_aim: float


RECIPES = {
    "neural": Recipe(shrinkage=2.0, nearest=12, cohort_weight=0.8, false_match_aim=0.0004),
    "builtin": Recipe(shrinkage=0.1, nearest=16, cohort_weight=1.2, false_match_aim=0.0006),
}


def fit_backend(speakers: Sequence[Speaker], band: Band, recipe: Recipe) -> Backend:
    voices = [np.stack(found) for s in speakers if len(found := _embeddings(s, band)) > 1]
    if len(voices) < 2:
        raise BadCorpusError(f"Too few speakers have usable {band}-band recordings.")
    means = np.stack([voice.mean(axis=0) for voice in voices])
    deviations = np.vstack([voice - mean for voice, mean in zip(voices, means, strict=True)])
    variances, axes = np.linalg.eigh(deviations.T @ deviations)
    projection = axes / np.sqrt(variances / variances.mean() + recipe.shrinkage)
    centre = means.mean(axis=0)
    cohort = np.stack([voice for speaker in speakers for voice in _cohort_voices(speaker, band)])
    return Backend(
        centre=centre,
        projection=projection,
        cohort=unit((cohort - centre) @ projection),
        nearest=np.array(recipe.nearest, np.float32),
        cohort_weight=np.array(recipe.cohort_weight, np.float32),
    )


def _cohort_voices(speaker: Speaker, band: Band) -> list[Floats]:
    """Return the speaker as enrolled and in each condition, since noise crowds voices too."""
    heard = defaultdict(list)
    for probe in speaker.probes:
        if probe.band is band and probe.embedding is not None:
            heard[probe.condition].append(probe.embedding)
    voices = [unit(np.sum(embeddings, axis=0)) for embeddings in heard.values()]
    return [*voices, speaker.templates[band]] if band in speaker.templates else voices


def _embeddings(speaker: Speaker, band: Band) -> list[Floats]:
    found = [piece.embeddings.get(band) for piece in speaker.pieces]
    found += [piece.elsewhere for piece in speaker.pieces if band is Band.WIDE]
    found += [probe.embedding for probe in speaker.probes if probe.band is band]
    return [embedding for embedding in found if embedding is not None]
