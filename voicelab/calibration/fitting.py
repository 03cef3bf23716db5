"""Fits back ends and a threshold on one set of speakers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from voicecore.dsp.bandwidth import Band
from voicecore.dsp.spectra import Floats
from voicecore.engines.agreement import weakest_split
from voicecore.engines.backend import Backend
from voicelab.calibration.backends import fit_backend, scalar
from voicelab.calibration.recipes import Recipe
from voicelab.calibration.scales import fit_scale, tail_threshold
from voicelab.calibration.speakers import Speaker
from voicelab.calibration.trials import Scored, honest_enrolments, mixed_enrolments, run_trials
from voicelab.errors import BadCorpusError

Groups = Mapping[str, list[Speaker]]  # By corpus. Impostors come from the speaker's own.

_HONEST_ENROLMENTS_REFUSED = 0.005
_FOLDS = 4
_REPEATS = 10
_LEAST_TRIALS = 50


@dataclass(frozen=True, slots=True)
class Fit:
    backends: dict[Band, Backend]
    threshold: float


_HeldOut = Sequence[tuple[dict[Band, Backend], Groups]]
_Subsets = Mapping[tuple[str, str], Sequence[Scored]]  # By corpus and condition.


def fit(speakers: Sequence[Speaker], recipe: Recipe) -> Fit:
    # A back end flatters the speakers it was fitted on, so its scale comes from held-out ones.
    held_out = [
        (_fit_backends(rest, recipe), groups)
        for rest, groups in folds(speakers, n_folds=_FOLDS, repeats=_REPEATS)
    ]
    conditions = dict.fromkeys(name for speaker in speakers for name in speaker.probes)
    subsets = {
        (corpus, name): [
            run_trials(groups[corpus], name, backends) for backends, groups in held_out
        ]
        for corpus in held_out[0][1]
        for name in conditions
    }
    backends, thresholds = _fit_backends(speakers, recipe), {}
    for band in (Band.WIDE, Band.NARROW):
        slope, intercept = _scale(subsets, band)
        thresholds[band] = slope * _least_likeness(subsets, band, recipe) + intercept
        backends[band] = replace(
            backends[band],
            slope=scalar(slope),
            # One threshold serves both bands, so narrow scores move by the difference.
            intercept=scalar(intercept + thresholds[Band.WIDE] - thresholds[band]),
            one_voice=scalar(_one_voice(held_out, band)),
        )
    return Fit(backends, round(thresholds[Band.WIDE], 3))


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


def _fit_backends(speakers: Sequence[Speaker], recipe: Recipe) -> dict[Band, Backend]:
    return {band: fit_backend(speakers, band, recipe) for band in Band}


def _scale(subsets: _Subsets, band: Band) -> tuple[float, float]:
    parts = [part for own in subsets.values() for part in own]
    genuine = np.concatenate([part.scores[part.genuine & part.bands[band]] for part in parts])
    if len(genuine) < _LEAST_TRIALS:
        raise BadCorpusError(f"Too few {band}-band test clips are usable to calibrate that band.")
    slope, intercept = fit_scale(genuine, _impostors(parts, band))
    if slope <= 0:
        raise BadCorpusError("The speakers cannot be told apart. Are their labels right?")
    return slope, intercept


def _least_likeness(subsets: _Subsets, band: Band, recipe: Recipe) -> float:
    """Take the strictest over every corpus and condition, since anyone can add noise."""
    first, _ = next(iter(subsets))
    strictest = []
    for (corpus, _), parts in subsets.items():
        impostors = _impostors(parts, band)
        # A condition's few strays into the other band are not enough to judge that band by.
        if 2 * len(impostors) >= sum(len(_impostors(parts, any_)) for any_ in Band) > _LEAST_TRIALS:
            aim = recipe.first_aim if corpus == first else recipe.worst_aim
            strictest.append(tail_threshold(impostors, aim))
    if not strictest:
        raise BadCorpusError(f"No condition has enough {band}-band trials to set a threshold.")
    return max(strictest)


def _impostors(parts: Sequence[Scored], band: Band) -> Floats:
    return np.concatenate([part.scores[~part.genuine & part.bands[band]] for part in parts])


def _one_voice(held_out: _HeldOut, band: Band) -> float:
    honest, mixed = (
        [
            weakest_split(pieces, backends[band], band)[0]
            for backends, groups in held_out
            for group in groups.values()
            for pieces in enrolments(group)
            if len(pieces) > 1 and all(band in piece.embeddings for piece in pieces)
        ]
        for enrolments in (honest_enrolments, mixed_enrolments)
    )
    if not mixed or not honest:
        raise BadCorpusError(f"Too few speakers enrol with {band}-band recordings.")
    # No stricter than halfway, since one person's takes may come from different days.
    halfway = (np.median(honest) + np.median(mixed)) / 2
    return float(min(np.quantile(honest, _HONEST_ENROLMENTS_REFUSED), halfway))
