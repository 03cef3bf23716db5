"""Labels each frame of a reading by forced alignment, and makes degraded copies of it."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from voicecore.audio import Samples
from voicecore.dsp.channels import add_noise, coloured_noise, reverberate, telephone_band
from voicecore.words import rule
from voicecore.words.acoustics import AcousticModel
from voicecore.words.alignment import align
from voicecore.words.features import FRAME_SECONDS, Features, extract
from voicecore.words.lexicon import read_words
from voicecore.words.model_files import Indices, read_model
from voicecore.words.search import PAUSE
from voicelab.corpus import Clip, clip_digest

UNLABELLED = -1
_DEGRADED_COPIES = 2
_LEAST_MEAN_FIT = -1.0  # Below it, the alignment is wrong or the text was not what was read.
_LEAST_PAUSE_FIT = -2.0  # Below it, a pause hides speech.
_SWELL_SAMPLES = 1_600


@dataclass(frozen=True, slots=True)
class Example:
    bands: NDArray[np.float16]  # As in Features.
    labels: Indices  # Each frame's class, or UNLABELLED.


def examples_of(clip: Clip) -> list[Example]:
    """The labels come from the Gaussians alone, so they owe nothing to an earlier network."""
    model, samples = _gaussians(), clip.decode()
    features = extract(samples)
    alignment = align(model, model.frames(features), read_words(clip.text))
    if alignment is None or not np.any(spoken := alignment.senone >= 0):
        return []
    if rule.by_phone(alignment, spoken)[0].mean() < _LEAST_MEAN_FIT:
        return []
    quiet = (alignment.senone == PAUSE) & (alignment.fit > _LEAST_PAUSE_FIT)
    labels = np.zeros(len(samples), np.intp)  # Frames that were dropped are silence.
    labels[_numbers(features)] = np.select(
        [spoken, quiet], [model.classes[alignment.senone], 0], UNLABELLED
    )
    rng = np.random.default_rng(int(clip_digest(clip), 16))
    copies = [features, *(extract(_degrade(samples, rng)) for _ in range(_DEGRADED_COPIES))]
    return [Example(copy.bands.astype(np.float16), labels[_numbers(copy)]) for copy in copies]


def _numbers(features: Features) -> Indices:
    return np.rint(features.seconds / FRAME_SECONDS).astype(np.intp)


def _degrade(samples: Samples, rng: np.random.Generator) -> Samples:
    """All of it is synthetic, so the recorded noises and rooms stay unheard until the trials."""
    if in_room := rng.random() < 0.5:
        rt60_seconds, direct_db = rng.uniform(0.2, 0.9), rng.uniform(-6, 8)
        samples = reverberate(samples, rng, rt60_seconds=rt60_seconds, direct_db=direct_db)
    if not in_room or rng.random() < 0.3:
        noise = coloured_noise(len(samples), rng, slope=rng.uniform(0, 2))
        knots = np.arange(0, len(samples), _SWELL_SAMPLES)
        swell = np.exp(rng.normal(0, rng.uniform(0, 1.5), len(knots)))
        noise *= np.interp(np.arange(len(samples)), knots, swell)
        samples = add_noise(samples, noise, snr_db=rng.uniform(5, 22))
    return telephone_band(samples) if rng.random() < 0.15 else samples


@cache
def _gaussians() -> AcousticModel:
    return AcousticModel(read_model(), None)
