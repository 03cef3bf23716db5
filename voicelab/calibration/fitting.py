"""Fits back ends and thresholds on one set of speakers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from voicecore.cards import Thresholds
from voicecore.dsp.bandwidth import Band
from voicecore.engines.backend import Backend
from voicelab.calibration.backends import Recipe, fit_backend
from voicelab.calibration.speakers import Speaker
from voicelab.calibration.trials import (
    agreement_scores,
    honest_enrolments,
    mixed_enrolments,
    pool,
    run_trials,
)
from voicelab.conditions import CONDITIONS
from voicelab.errors import BadCorpusError
from voicelab.metrics import threshold_for

Groups = Mapping[str, list[Speaker]]  # By corpus. Impostors come from the speaker's own.

# Stricter for telephone audio, whose failures are "cannot tell" and so allow more tries.
_SHARE_OF_AIM = {Band.WIDE: 1.0, Band.NARROW: 0.5}
_HONEST_ENROLMENTS_REFUSED = 0.005
_FOLDS = 5
_REPEATS = 8


@dataclass(frozen=True, slots=True)
class Fit:
    backends: dict[Band, Backend]
    thresholds: dict[Band, Thresholds]


def fit(speakers: Sequence[Speaker], recipe: Recipe) -> Fit:
    # A back end flatters the speakers it was fitted on, so thresholds come from held-out ones.
    held_out = [
        (_fit_backends(rest, recipe), groups)
        for rest, groups in folds(speakers, n_folds=_FOLDS, repeats=_REPEATS)
    ]
    match = _match_thresholds(held_out, recipe.false_match_aim)
    thresholds = {
        band: Thresholds(match=match[band], same_speaker=_same_speaker_threshold(held_out, band))
        for band in Band
    }
    return Fit(_fit_backends(speakers, recipe), thresholds)


def folds(
    speakers: Sequence[Speaker], *, n_folds: int, repeats: int
) -> Iterator[tuple[list[Speaker], Groups]]:
    """Yield speakers to fit on and others to try. Those with no trials are always fitted on."""
    rng = np.random.default_rng(0)
    tried = defaultdict(list)
    for speaker in speakers:
        if speaker.tried_to_enrol or speaker.probes:
            tried[speaker.corpus].append(speaker)
    for _ in range(repeats):
        for group in tried.values():
            shuffled = [group[i] for i in rng.permutation(len(group))]
            group[:] = sorted(shuffled, key=lambda s: not s.templates)  # Spreads the enrolled.
        for fold in range(n_folds):
            groups = {corpus: group[fold::n_folds] for corpus, group in tried.items()}
            left_out = {speaker for group in groups.values() for speaker in group}
            yield [speaker for speaker in speakers if speaker not in left_out], groups


_HeldOut = Sequence[tuple[dict[Band, Backend], Groups]]


def _fit_backends(speakers: Sequence[Speaker], recipe: Recipe) -> dict[Band, Backend]:
    return {band: fit_backend(speakers, band, recipe) for band in Band}


def _match_thresholds(held_out: _HeldOut, aim: float) -> dict[Band, float]:
    """Take the strictest over every corpus and condition, since anyone can add noise."""
    impostors = [
        pool([run_trials(groups[corpus], name, backends) for backends, groups in held_out]).impostor
        for corpus in held_out[0][1]
        for name in CONDITIONS
    ]
    thresholds = {
        band: max(
            threshold_for(scores[:, layer], aim * _SHARE_OF_AIM[band]) for scores in impostors
        )
        for layer, band in enumerate(Band)
    }
    if min(thresholds.values()) < -2:
        raise BadCorpusError("Too few test clips are usable to set a threshold for each band.")
    return {band: round(threshold, 4) for band, threshold in thresholds.items()}


def _same_speaker_threshold(held_out: _HeldOut, band: Band) -> float:
    honest, mixed = [], []
    for backends, groups in held_out:
        for group in groups.values():
            honest += agreement_scores(honest_enrolments(group), backends[band], band)
            mixed += agreement_scores(mixed_enrolments(group), backends[band], band)
    if not mixed or not honest:
        raise BadCorpusError(f"Too few speakers enrol with {band}-band recordings.")
    # No stricter than halfway, since one person's takes may come from different days.
    halfway = (np.median(honest) + np.median(mixed)) / 2
    return round(float(min(np.quantile(honest, _HONEST_ENROLMENTS_REFUSED), halfway)), 4)
