"""Measures the whole fit, its threshold included, on speakers that it never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from voicecore.cards import EnrolmentMeasurement
from voicecore.dsp.bandwidth import Band
from voicecore.engines.agreement import odd_takes
from voicelab.calibration.fitting import Fit, Groups, fit, folds
from voicelab.calibration.recipes import Recipe
from voicelab.calibration.speakers import Speaker
from voicelab.calibration.trials import mixed_enrolments, run_trials
from voicelab.evaluation.stages import Progress, Stage
from voicelab.trials import Trials

HALVINGS = 5  # Each tries other pairs of speakers against each other.

_TRIAL = np.dtype([("score", "f4"), ("narrow", "?"), ("tried", "?")])


@dataclass(frozen=True, slots=True)
class Half:
    """Speakers, and a fit on all the others."""

    fitted: Fit
    groups: Groups


def cross_validate(speakers: Sequence[Speaker], recipe: Recipe, progress: Progress) -> list[Half]:
    halves = list(folds(speakers, n_folds=2, repeats=HALVINGS))
    stage = Stage(name="Validating", threads=1, progress=progress)
    with stage.run(lambda half: fit(half[0], recipe), halves) as fits:
        return [
            Half(fitted, {name: [_enrol(s, fitted) for s in own] for name, own in groups.items()})
            for fitted, (_, groups) in zip(fits, halves, strict=True)
        ]


def held_out_trials(halves: Sequence[Half], *, system: str, corpus: str, condition: str) -> Trials:
    """Each halving gives a speaker a row, tried only against the clips of the same half."""
    everyone = {s.name: s for half in halves for s in half.groups[corpus]}
    clips = [(s, p.path) for s in sorted(everyone) for p in everyone[s].probes.get(condition, [])]
    place = {clip: number for number, clip in enumerate(clips)}
    claimed, thresholds, has_wide, blocks = [], [], [], []
    for half in halves:
        group = half.groups[corpus]
        enrolled = [speaker for speaker in group if speaker.templates]
        claimed += [speaker.name for speaker in enrolled]
        thresholds += [half.fitted.threshold] * len(enrolled)
        has_wide += [Band.WIDE in speaker.templates for speaker in enrolled]
        columns = [place[s.name, p.path] for s in group for p in s.probes.get(condition, [])]
        scored = run_trials(group, condition, half.fitted.backends)
        block = np.zeros((len(enrolled), len(clips)), _TRIAL)
        block["score"][:, columns] = scored.scores
        block["narrow"][:, columns] = scored.bands[Band.NARROW]
        block["tried"][:, columns] = True
        blocks.append(block)
    found = np.vstack(blocks)
    matches = found["tried"] & (found["score"] >= np.array(thresholds)[:, None])
    lost_band = found["narrow"] & np.array(has_wide, bool)[:, None]
    return Trials(
        system=system,
        corpus=corpus,
        condition=condition,
        claimed=tuple(claimed),
        paths=tuple(path for _, path in clips),
        owners=tuple(owner for owner, _ in clips),
        scores=found["score"],
        matches=matches,
        cannot_tell=~matches & (lost_band | np.isneginf(found["score"])),
        tried=found["tried"],
        threshold=np.array(thresholds),
        scores_are_llrs=True,
        failed_to_enrol=tuple(
            name for name, s in sorted(everyone.items()) if s.tried_to_enrol and name not in claimed
        ),
    )


def measure_enrolment(halves: Sequence[Half], corpus: str) -> EnrolmentMeasurement:
    failed = [not s.templates for half in halves for s in half.groups[corpus] if s.tried_to_enrol]
    caught = [
        bool(odd_takes(pieces, half.fitted.backends))
        for half in halves
        for pieces in mixed_enrolments(half.groups[corpus])
    ]
    return EnrolmentMeasurement(
        corpus=corpus,
        speakers=len(failed) // HALVINGS,
        failure_to_enrol_rate=round(float(np.mean(failed)), 6),
        mixed_takes_refused_rate=round(float(np.mean(caught)), 6),
    )


def _enrol(speaker: Speaker, fitted: Fit) -> Speaker:
    is_refused = speaker.templates and odd_takes(speaker.pieces, fitted.backends)
    return replace(speaker, templates={}) if is_refused else speaker
