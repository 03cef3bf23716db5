"""Measures the whole fit, thresholds included, on speakers that it never saw."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from voicecore.cards import EnrolmentMeasurement, Measurement
from voicecore.dsp.bandwidth import Band
from voicecore.engines.agreement import odd_takes
from voicecore.engines.templates import Piece
from voicelab.calibration.backends import Recipe
from voicelab.calibration.fitting import Fit, fit, folds
from voicelab.calibration.speakers import Speaker
from voicelab.calibration.trials import Trials, mixed_enrolments, pool, run_trials
from voicelab.conditions import CONDITIONS
from voicelab.metrics import equal_error_rate, match_rate

HALVINGS = 3  # Each tries other pairs of speakers against each other.

_Halves = Sequence[tuple[Fit, list[Speaker]]]


def cross_validate(
    speakers: Sequence[Speaker], recipe: Recipe
) -> tuple[tuple[Measurement, ...], tuple[EnrolmentMeasurement, ...]]:
    halves: dict[str, list[tuple[Fit, list[Speaker]]]] = {}
    for rest, groups in folds(speakers, n_folds=2, repeats=HALVINGS):
        fitted = fit(rest, recipe)
        for corpus, group in groups.items():
            halves.setdefault(corpus, []).append((fitted, [_enrol(s, fitted) for s in group]))
    return (
        tuple(_measure(corpus, name, halves[corpus]) for corpus in halves for name in CONDITIONS),
        tuple(_measure_enrolment(corpus, halves[corpus]) for corpus in halves),
    )


def _takes_differ(pieces: list[Piece], fitted: Fit) -> bool:
    thresholds = {band: fitted.thresholds[band].same_speaker for band in Band}
    return bool(odd_takes(pieces, fitted.backends, thresholds))


def _enrol(speaker: Speaker, fitted: Fit) -> Speaker:
    return replace(speaker, templates={}) if _takes_differ(speaker.pieces, fitted) else speaker


def _margins(group: list[Speaker], condition: str, fitted: Fit) -> Trials:
    """Return scores less their thresholds, which makes bands and halves comparable."""
    trials = run_trials(group, condition, fitted.backends)
    thresholds = np.array([fitted.thresholds[band].match for band in Band], np.float32)
    return Trials(trials.genuine - thresholds, trials.impostor - thresholds)


def _measure(corpus: str, condition: str, halves: _Halves) -> Measurement:
    each = [_margins(group, condition, fitted) for fitted, group in halves]
    # Half by half, or differences between their thresholds would count as errors.
    crossings = [equal_error_rate(t.genuine.max(axis=1), t.impostor.max(axis=1)) for t in each]
    trials = pool(each)
    genuine, impostor = trials.genuine.max(axis=1), trials.impostor.max(axis=1)
    return Measurement(
        corpus=corpus,
        condition=condition,
        genuine_trials=len(genuine) // HALVINGS,
        impostor_trials=len(impostor) // HALVINGS,
        equal_error_rate=round(float(np.mean(crossings)), 6),
        false_match_rate=round(match_rate(impostor, 0), 6),
        false_non_match_rate=round(1 - match_rate(genuine, 0), 6),
    )


def _measure_enrolment(corpus: str, halves: _Halves) -> EnrolmentMeasurement:
    failed = [not s.templates for _, group in halves for s in group if s.tried_to_enrol]
    caught = [_takes_differ(m, fitted) for fitted, group in halves for m in mixed_enrolments(group)]
    return EnrolmentMeasurement(
        corpus=corpus,
        speakers=len(failed) // HALVINGS,
        failure_to_enrol_rate=round(float(np.mean(failed)), 6),
        mixed_takes_refused_rate=round(float(np.mean(caught)), 6),
    )
