"""Trains the builtin engine: for each part, a summary of frames and the axes that part speakers."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from voicecore.dsp.activity import Recording, analyse, split
from voicecore.dsp.bandwidth import Band
from voicecore.dsp.channels import telephone_band
from voicecore.engines.builtin.front_ends import Features
from voicecore.engines.builtin.parts import PARTS, Part, Summary
from voicecore.parallel import map_on_cores
from voicecore.screening.quality import quality_fault
from voicelab.corpus import Clip
from voicelab.errors import BadCorpusError
from voicelab.training.augmentation import change_speed, random_channel
from voicelab.training.axes import speaker_axes
from voicelab.training.summaries import fit_summary

_SPEEDS = (0.8, 0.86, 0.93, 1.0, 1.07, 1.15, 1.24)  # Each makes a new voice of every speaker.
_DRIFT = 0.02  # Nobody's pitch and formants are quite the same on another day.
_SEGMENT_SECONDS = 3.5  # Of speech: about as much as a login holds.
_LEAST_SPEAKERS = 52
_SUMMARY_CLIPS = 250
_SUMMARY_FRAMES = 60  # Of each segment.

_PARTS = {f"{band}.{part.name}": (band, part) for band in Band for part in PARTS[band]}

Arrays = dict[str, NDArray[np.generic]]


@dataclass(frozen=True, slots=True)
class _Segment:
    speaker: str
    speed: float
    statistics: dict[str, NDArray[np.float16]]


def train_extractors(clips: Sequence[Clip]) -> Arrays:
    _require_speakers({clip.speaker for clip in clips})
    summaries = _fit_summaries(clips[:: max(len(clips) // _SUMMARY_CLIPS, 1)])
    work = map_on_cores(partial(_segments, summaries), clips, least_per_process=20)
    segments = [segment for found in work for segment in found]
    _require_speakers({segment.speaker for segment in segments})
    return {
        f"{key}.{name}": array
        for key, (_, part) in _PARTS.items()
        for name, array in _train_part(key, part, summaries[key], segments).items()
    }


def _require_speakers(speakers: set[str]) -> None:
    if len(speakers) < _LEAST_SPEAKERS:
        raise BadCorpusError(
            f"Training needs usable speech from at least {_LEAST_SPEAKERS} speakers."
        )


def _fit_summaries(clips: Sequence[Clip]) -> dict[str, Summary]:
    examples = [e for found in map_on_cores(_examples, clips, least_per_process=20) for e in found]
    if not examples:
        raise BadCorpusError("Training needs usable speech, and found none.")
    return {key: fit_summary(part, [e[key] for e in examples]) for key, (_, part) in _PARTS.items()}


def _examples(clip: Clip) -> list[dict[str, Features]]:
    def thinned(features: Features) -> Features:
        step = max(len(features.frames) // _SUMMARY_FRAMES, 1)
        return replace(features, frames=features.frames[::step].copy())

    with threadpool_limits(1):
        return [
            {key: thinned(features) for key, features in _features(copy).items()}
            for _, copy in _copies(clip, speeds=[1.0])
        ]


def _segments(summaries: Mapping[str, Summary], clip: Clip) -> list[_Segment]:
    with threadpool_limits(1):
        return [
            _Segment(
                clip.speaker,
                speed,
                {k: summaries[k].of(f).astype(np.float16) for k, f in _features(copy).items()},
            )
            for speed, copy in _copies(clip, speeds=_SPEEDS)
        ]


def _copies(
    clip: Clip, *, speeds: Sequence[float]
) -> Iterator[tuple[float, dict[Band, Recording]]]:
    """Yield each voice's segments as they were recorded, and as if on another day elsewhere."""
    samples = clip.decode()
    if quality_fault(analyse(samples)):
        return
    rng = np.random.default_rng(zlib.crc32(clip.path.name.encode()))

    def cuts(speed: float) -> list[Recording]:
        return split(analyse(change_speed(samples, speed)), active_seconds=_SEGMENT_SECONDS)

    for speed in speeds:
        for cut in cuts(speed):
            yield speed, dict.fromkeys(Band, cut)
        for cut in cuts(speed * rng.normal(1, _DRIFT)):
            heard = random_channel(cut.samples, rng)
            yield speed, {Band.WIDE: analyse(heard), Band.NARROW: analyse(telephone_band(heard))}


def _features(copy: Mapping[Band, Recording]) -> dict[str, Features]:
    return {key: part.front_end.features(copy[band]) for key, (band, part) in _PARTS.items()}


def _train_part(key: str, part: Part, summary: Summary, segments: Sequence[_Segment]) -> Arrays:
    voices = np.unique([f"{s.speaker} {s.speed}" for s in segments], return_inverse=True)[1]
    statistics = np.stack([segment.statistics[key] for segment in segments], dtype=np.float32)
    axes = speaker_axes(statistics, voices, part.n_axes)
    scales = np.abs(axes).max(axis=1, keepdims=True) / 127  # Eight bits keep the package small.
    return {
        **{f"summary.{name}": array for name, array in asdict(summary).items()},
        "centre": statistics.mean(axis=0),
        "axes": np.rint(axes / scales).astype(np.int8),
        "scales": scales,
    }
