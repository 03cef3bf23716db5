"""Fits a back end's geometry: its centres, what it damps, and a cohort of other voices."""

from collections.abc import Sequence

import numpy as np

from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats
from voicecore.engines.backend import Backend, unit
from voicelab.calibration.recipes import Recipe
from voicelab.calibration.speakers import Speaker
from voicelab.errors import BadCorpusError


def fit_backend(speakers: Sequence[Speaker], band: Band, recipe: Recipe) -> Backend:
    """Its scores are plain likenesses, until they have been scaled on other speakers."""
    sessions = [_sessions(speaker, band) for speaker in speakers]
    voices = [np.vstack(own) for own in sessions if sum(map(len, own)) > 1]
    templates = [speaker.templates[band] for speaker in speakers if band in speaker.templates]
    if len(voices) < 2 or len(templates) < 2:
        raise BadCorpusError(f"Too few speakers have usable {band}-band recordings.")
    means = np.stack([voice.mean(axis=0) for voice in voices])
    centre = means.mean(axis=0)
    within = _scatter(np.vstack([voice - mean for voice, mean in zip(voices, means, strict=True)]))
    share = recipe.between_share
    variances, axes = np.linalg.eigh((1 - share) * within + share * _scatter(means - centre))
    projection = axes / np.sqrt(variances + recipe.shrinkage)
    # Each speaker in each condition, since noise crowds voices too.
    cohort = unit(np.stack([session.sum(axis=0) for own in sessions for session in own]))
    cohort = unit((cohort - centre) @ projection)
    owners = np.repeat(np.arange(len(sessions), dtype=np.float32), [len(own) for own in sessions])
    nearest_other = np.where(owners[:, None] == owners, -1, cohort @ cohort.T).max(axis=1)
    return Backend(
        enrolled_centre=np.mean(templates, axis=0),
        centre=centre,
        projection=projection,
        cohort=cohort,
        owners=owners,
        own_voice=scalar(float(np.median(nearest_other))),
        nearest=scalar(recipe.nearest),
        cohort_weight=scalar(recipe.cohort_weight),
        slope=scalar(1),
        intercept=scalar(0),
        one_voice=scalar(-np.inf),
    )


def scalar(value: float) -> Floats:
    return np.array(value, np.float32)


def _scatter(deviations: Floats) -> Floats:
    """Return their covariance, scaled to a mean variance of 1."""
    scatter = deviations.T @ deviations
    return np.asarray(scatter / np.diagonal(scatter).mean(), np.float32)


def _sessions(speaker: Speaker, band: Band) -> list[Floats]:
    """Return the embeddings of the enrolment, and of each condition's clips of this band."""
    found = [[piece.embeddings[band] for piece in speaker.pieces if band in piece.embeddings]]
    found += [
        [probe.embeddings[band] for probe in probes if next(iter(probe.embeddings), None) is band]
        for probes in speaker.probes.values()
    ]
    return [np.stack(embeddings) for embeddings in found if embeddings]
