"""Telling a moved threshold or another model from the scatter of fresh probes."""

from bca.inspection.reports import Baseline, Behaviour, FaultError

# As shares of the gap between the enrolled voice's score and the other voice's.
_THRESHOLD_SLACK = 0.002
_SCORE_SLACK = 0.1
_MOST_SCATTER = 0.25

_SPEED_SLACK = 0.02


def make_baseline(first: Behaviour, second: Behaviour) -> Baseline:
    baseline = Baseline(
        own_score=(first.own_score + second.own_score) / 2,
        other_score=(first.other_score + second.other_score) / 2,
        lowest_accepted=min(first.lowest_accepted, second.lowest_accepted),
        highest_refused=max(first.highest_refused, second.highest_refused),
        speed_limit=(first.speed_limit + second.speed_limit) / 2,
        score_spread=max(
            abs(first.own_score - second.own_score), abs(first.other_score - second.other_score)
        ),
        speed_spread=abs(first.speed_limit - second.speed_limit),
    )
    if baseline.lowest_accepted < baseline.highest_refused:
        raise FaultError(
            f"It accepted a score of {baseline.lowest_accepted:.4g}, "
            f"and refused one of {baseline.highest_refused:.4g}."
        )
    if not baseline.score_spread < _MOST_SCATTER * _gap(baseline) < float("inf"):
        raise FaultError("Its scores scatter too much for a change in them to be noticed.")
    return baseline


def describe(behaviour: Behaviour) -> str:
    return (
        f"Its threshold lies between {behaviour.highest_refused:.4g} "
        f"and {behaviour.lowest_accepted:.4g}."
    )


def require_unchanged(seen: Behaviour, baseline: Baseline) -> str:
    # With a fixed threshold this cannot happen, however the scores scatter.
    slack = _THRESHOLD_SLACK * _gap(baseline)
    if seen.lowest_accepted < baseline.highest_refused - slack:
        raise FaultError(
            f"It accepted a score of {seen.lowest_accepted:.4g}. "
            f"When inspected, it refused {baseline.highest_refused:.4g}."
        )
    if seen.highest_refused > baseline.lowest_accepted + slack:
        raise FaultError(
            f"It refused a score of {seen.highest_refused:.4g}. "
            f"When inspected, it accepted {baseline.lowest_accepted:.4g}."
        )
    drift = max(
        abs(seen.own_score - baseline.own_score), abs(seen.other_score - baseline.other_score)
    )
    if drift > _SCORE_SLACK * _gap(baseline) + baseline.score_spread:
        raise FaultError(f"Its scores for the same voices have moved by {drift:.3g}.")
    # This needs no score, so it holds for a service that makes its scores fit.
    if abs(seen.speed_limit - baseline.speed_limit) > _SPEED_SLACK + baseline.speed_spread:
        raise FaultError(
            f"It accepts the enrolled voice played up to {seen.speed_limit - 1:.1%} faster. "
            f"When inspected, that was {baseline.speed_limit - 1:.1%}."
        )
    return describe(seen)


def _gap(behaviour: Behaviour) -> float:
    return behaviour.own_score - behaviour.other_score
