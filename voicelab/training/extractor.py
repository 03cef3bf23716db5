"""Trains the builtin engine: a world model per band, and the axes that part speakers."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from voicecore.dsp.activity import analyse, split
from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats
from voicecore.engines.cepstra import Features, extract_features
from voicecore.engines.mixture import Mixture
from voicecore.parallel import map_on_cores
from voicecore.screening.quality import quality_fault
from voicelab.corpus import Clip
from voicelab.errors import BadCorpusError
from voicelab.training.augmentation import change_speed, random_channel

_SPEEDS = (0.85, 0.92, 1.0, 1.08, 1.17)  # Each makes a new voice of every speaker.
_SEGMENT_SECONDS = 3.5  # Of speech: about as much as a login holds.
_N_GAUSSIANS = 64
_MIXTURE_FRAMES = 150_000
_EM_STEPS = 6
_TIMBRE_WEIGHT = 0.12  # More would lean on the microphone, which these corpora seldom change.
_N_NUISANCE_AXES = 150
_N_AXES = 256


@dataclass(frozen=True, slots=True)
class _Segment:
    voice: str
    features: dict[Band, Features]


def train_extractors(clips: Sequence[Clip]) -> dict[str, NDArray[np.generic]]:
    segments = [s for found in map_on_cores(_segments, clips, least_per_process=20) for s in found]
    names, voices = np.unique([segment.voice for segment in segments], return_inverse=True)
    if len(names) <= _N_AXES:
        least = _N_AXES // len(_SPEEDS) + 1
        raise BadCorpusError(f"Training needs usable speech from at least {least} speakers.")
    return {
        f"{band}.{name}": array
        for band in Band
        for name, array in _train_extractor([s.features[band] for s in segments], voices).items()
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


def _segments(clip: Clip) -> list[_Segment]:
    samples = clip.decode()
    rng = np.random.default_rng(zlib.crc32(clip.path.name.encode()))
    with threadpool_limits(1):
        if quality_fault(analyse(samples)):
            return []
        return [
            _Segment(f"{clip.speaker} {speed}", {b: extract_features(copy, b) for b in Band})
            for speed in _SPEEDS
            for cut in split(analyse(change_speed(samples, speed)), active_seconds=_SEGMENT_SECONDS)
            for copy in (cut, analyse(random_channel(cut.samples, rng)))
        ]


def _train_extractor(
    segments: list[Features], voices: NDArray[np.intp]
) -> dict[str, NDArray[np.generic]]:
    step = max(sum(len(s.frames) for s in segments) // _MIXTURE_FRAMES, 1)
    mixture = train_mixture(np.vstack([s.frames[::step] for s in segments]), _N_GAUSSIANS)
    supervectors = np.stack([mixture.supervector(segment) for segment in segments])
    centre = supervectors.mean(axis=0)
    timbre_weights = _TIMBRE_WEIGHT / np.std([s.timbre for s in segments], axis=0)
    weights = np.concatenate([np.ones(mixture.means.size, np.float32), timbre_weights])
    axes = weights[:, None] * _speaker_axes((supervectors - centre) * weights, voices)
    scales = np.abs(axes).max(axis=1, keepdims=True) / 127  # Eight bits keep the package small.
    return {
        "mixture.weights": mixture.weights,
        "mixture.means": mixture.means,
        "mixture.variances": mixture.variances,
        "centre": centre,
        "axes": np.rint(axes / scales).astype(np.int8),
        "scales": scales,
    }


def _speaker_axes(supervectors: Floats, voices: NDArray[np.intp]) -> Floats:
    """Return a projection, shape (n_supervector, n_axes), that keeps who and drops where."""
    means = np.stack([supervectors[voices == v].mean(axis=0) for v in range(voices.max() + 1)])
    deviations = supervectors - means[voices]

    # Nuisance attribute projection, softened: damp the ways in which one voice varies most.
    _, sizes, nuisance = randomized_svd(deviations, _N_NUISANCE_AXES, n_iter=2, random_state=0)
    removed = 1 - np.sqrt(2 / (1 + (sizes / sizes[-1]) ** 2))

    def damp(vectors: Floats) -> Floats:
        return np.asarray(vectors - (vectors @ nuisance.T * removed) @ nuisance, np.float32)

    axes = damp(randomized_svd(damp(means), _N_AXES, n_iter=4, random_state=0)[2]).T

    # Within-class covariance normalisation of what is left.
    variances, turn = np.linalg.eigh(np.cov(deviations @ axes, rowvar=False))
    return np.asarray(axes @ turn / np.sqrt(variances + np.median(variances) / 10), np.float32)
