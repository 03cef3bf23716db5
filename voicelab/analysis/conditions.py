"""Measures one system on one corpus in one condition."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from voicelab.analysis.bootstrap import Bootstrap
from voicelab.analysis.figures import OperatingPoint, Overall, Result
from voicelab.analysis.rates import Tallier, Tally, operating_point, rate
from voicelab.analysis.separation import Separation
from voicelab.analysis.shapes import Shapes, shapes
from voicelab.analysis.sides import Side
from voicelab.metrics import Rates, balanced_threshold
from voicelab.trials import Trials

# The FNMR as a multiple of the FMR, on clean speech.
REFERENCE_RATIOS = {"security": 3.0, "equal": 1.0, "convenience": 1 / 3}


@dataclass(frozen=True, slots=True)
class Errors:
    threshold: float | None
    false_matches: Tally | None
    false_non_matches: Tally | None


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Measured:
    """A result, with the draws that comparing and weighting need. It keeps no trials."""

    result: Result
    shipped: Errors
    reference: Mapping[str, Errors]
    eer_by_draw: Rates | None = None
    shapes: Shapes | None = None


def reference_thresholds(genuine: Side, impostor: Side) -> dict[str, float]:
    if not (genuine and impostor and np.isfinite(max(genuine.scores[-1], impostor.scores[-1]))):
        return {}
    return {
        name: balanced_threshold(genuine.scores, impostor.scores, ratio)
        for name, ratio in REFERENCE_RATIOS.items()
    }


def measure(
    trials: Trials,
    genuine: Side,
    impostor: Side,
    bootstrap: Bootstrap,
    thresholds: Mapping[str, float],
) -> Measured:
    own, others = Tallier(genuine, bootstrap), Tallier(impostor, bootstrap)
    shipped = Errors(
        _one_threshold(trials), others.tally(impostor.errors), own.tally(genuine.errors)
    )
    reference = {
        name: Errors(at, others.tally(impostor.errors_at(at)), own.tally(genuine.errors_at(at)))
        for name, at in thresholds.items()
    }
    result = Result(
        system=trials.system,
        corpus=trials.corpus,
        condition=trials.condition,
        speakers=len({*trials.claimed, *trials.owners, *trials.failed_to_enrol}),
        enrolled=len({*trials.claimed} - {*trials.failed_to_enrol}),
        failed_to_enrol=tuple(sorted({*trials.failed_to_enrol})),
        genuine_trials=len(genuine),
        impostor_trials=len(impostor),
        cannot_tell=rate([own.tally(genuine.cannot_tell)]),
        shipped=_point([shipped], [1]),
        reference={name: _point([errors], [1]) for name, errors in reference.items()},
    )
    if not (genuine and impostor):
        return Measured(result=result, shipped=shipped, reference=reference)
    separation = Separation(genuine, impostor, bootstrap)
    result = replace(
        result,
        eer=separation.eer(),
        min_dcf=separation.min_dcf(),
        cllr=separation.cllr() if trials.scores_are_llrs else None,
        min_cllr=separation.curve.min_cllr(),
        fnmr_at_fmr_1_in_1000=separation.fnmr_at(1e-3),
        fnmr_at_fmr_1_in_10000=separation.fnmr_at(1e-4),
        fnmr_at_zero_fmr=float(separation.curve.lowest_fnmr(0)),
        fmr_at_zero_fnmr=separation.curve.lowest_fmr(0),
    )
    return Measured(
        result=result,
        shipped=shipped,
        reference=reference,
        eer_by_draw=separation.eer_by_draw,
        shapes=shapes(genuine, impostor, separation.curve, separation.drawn),
    )


def overall(conditions: Sequence[Measured], weights: Mapping[str, float]) -> Overall | None:
    """Weigh one system's conditions on one corpus. Return None if none of them has weight."""
    weights = weights or {each.result.condition: 1 for each in conditions}
    if not (parts := [each for each in conditions if weights.get(each.result.condition)]):
        return None
    total = sum(weights[part.result.condition] for part in parts)
    shares = {part.result.condition: weights[part.result.condition] / total for part in parts}
    return Overall(
        system=parts[0].result.system,
        corpus=parts[0].result.corpus,
        weights=shares,
        shipped=_point([part.shipped for part in parts], [*shares.values()]),
        reference={
            name: _point([part.reference[name] for part in parts], [*shares.values()])
            for name in parts[0].reference
        },
    )


def _point(parts: Sequence[Errors], weights: Sequence[float]) -> OperatingPoint:
    thresholds = {part.threshold for part in parts}
    return operating_point(
        thresholds.pop() if len(thresholds) == 1 else None,
        fmr=rate([part.false_matches for part in parts], weights),
        fnmr=rate([part.false_non_matches for part in parts], weights),
    )


def _one_threshold(trials: Trials) -> float | None:
    values = np.unique(np.nan if trials.threshold is None else trials.threshold)
    return float(values[0]) if len(values) == 1 and np.isfinite(values[0]) else None
