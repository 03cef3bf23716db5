"""Trains the builtin engine: a world model per band, and the main axes of its supervectors."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.extmath import randomized_svd

from voicecore.audio import Samples
from voicecore.dsp.activity import Recording, analyse, split
from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats
from voicecore.engines.builtin import cepstra
from voicecore.engines.mixture import Mixture
from voicelab.training.augmentation import change_speed, random_channel

_SPEEDS = (0.9, 1.0, 1.1)
_SEGMENT_SECONDS = 3.5  # Of speech: about as much as a login holds.
_N_GAUSSIANS = 64
_N_AXES = 300
_MIXTURE_FRAMES = 150_000
_EM_STEPS = 6


def train_extractors(speech: Sequence[Samples]) -> dict[str, NDArray[np.generic]]:
    segments: dict[Band, list[Floats]] = {band: [] for band in Band}
    for recording in _segments(speech):
        for band in Band:
            segments[band].append(cepstra(recording, band))
    return {
        f"{band}.{name}": array
        for band in Band
        for name, array in _train_extractor(segments.pop(band)).items()
    }


def train_mixture(frames: Floats, n_gaussians: int) -> Mixture:
    """Grow a mixture to a power of two by splitting every Gaussian, with EM after each split."""
    rng = np.random.default_rng(0)
    spread = frames.var(axis=0, keepdims=True)
    weights, means, variances = np.ones(1, np.float32), frames.mean(axis=0)[None], spread
    while len(weights) < n_gaussians:
        nudge = 0.2 * np.sqrt(variances) * rng.choice(np.array([-1, 1], np.float32), means.shape)
        weights, variances = np.tile(weights / 2, 2), np.tile(variances, (2, 1))
        means = np.vstack([means + nudge, means - nudge])
        for _ in range(_EM_STEPS):
            shares = Mixture(weights=weights, means=means, variances=variances).posteriors(frames)
            counts = shares.sum(axis=0)[:, None] + 1e-3
            weights, means = counts[:, 0] / len(frames), shares.T @ frames / counts
            variances = np.maximum(shares.T @ frames**2 / counts - means**2, spread / 100)
    return Mixture(weights=weights, means=means, variances=variances)


def _segments(speech: Sequence[Samples]) -> Iterator[Recording]:
    rng = np.random.default_rng(0)
    for samples in speech:
        for speed in _SPEEDS:
            whole = analyse(change_speed(samples, speed))
            for segment in split(whole, active_seconds=_SEGMENT_SECONDS):
                yield segment
                yield analyse(random_channel(segment.samples, rng))


def _train_extractor(segments: list[Floats]) -> dict[str, NDArray[np.generic]]:
    step = max(sum(map(len, segments)) // _MIXTURE_FRAMES, 1)
    mixture = train_mixture(np.vstack([frames[::step] for frames in segments]), _N_GAUSSIANS)
    supervectors = np.stack([mixture.supervector(frames) for frames in segments])
    centre = supervectors.mean(axis=0)
    axes = randomized_svd(supervectors - centre, _N_AXES, n_iter=3, random_state=0)[2].T
    scales = np.abs(axes).max(axis=0) / 127  # Eight bits keep the package small.
    return {
        "mixture.weights": mixture.weights,
        "mixture.means": mixture.means,
        "mixture.variances": mixture.variances,
        "centre": centre,
        "axes": np.rint(axes / scales).astype(np.int8),
        "scales": scales,
    }
