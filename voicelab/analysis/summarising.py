"""Works through an evaluation, holding the flat trials of one condition at a time."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from voicelab.analysis.bootstrap import Bootstrap
from voicelab.analysis.conditions import Measured, measure, overall, reference_thresholds
from voicelab.analysis.figures import GroupResult, OperatingPoint, Result, Summary, Zoo
from voicelab.analysis.groups import group_results
from voicelab.analysis.rates import decided
from voicelab.analysis.separation import eer_ratio
from voicelab.analysis.sides import split
from voicelab.analysis.zoo import speaker_results
from voicelab.trials import CLEAN, Evaluation, Trials

_Name = tuple[str, str, str]


def summarise(evaluation: Evaluation) -> Summary:
    measured: dict[_Name, Measured] = {}
    groups: list[GroupResult] = []
    zoos, overalls = [], []
    for corpus in dict.fromkeys(trials.corpus for trials in evaluation.trials):
        on_corpus = [trials for trials in evaluation.trials if trials.corpus == corpus]
        # All systems and conditions share the draws, so that they can be compared and summed.
        speakers = _speakers(on_corpus)
        bootstrap = Bootstrap(len(speakers))
        for system in evaluation.systems:
            conditions = [trials for trials in on_corpus if trials.system == system]
            thresholds: dict[str, float] = {}
            clean_first = sorted(conditions, key=lambda trials: trials.condition != CLEAN)
            for trials in clean_first:
                sides = split(trials, speakers)
                if trials.condition == CLEAN:
                    thresholds = reference_thresholds(*sides)
                measured[_name(trials)] = measure(trials, *sides, bootstrap, thresholds)
                if system != evaluation.systems[0]:
                    continue
                groups += group_results(trials, speakers, *sides)
                if trials is clean_first[0]:
                    animals = speaker_results(speakers, *sides)
                    zoos.append(Zoo(corpus=corpus, condition=trials.condition, speakers=animals))
            overalls.append(overall([measured[_name(t)] for t in conditions], evaluation.weights))
    return Summary(
        baseline=evaluation.baseline if evaluation.baseline in evaluation.systems else None,
        notes=tuple(evaluation.notes),
        results=tuple(
            _compared(measured[_name(trials)], measured, evaluation.baseline)
            for trials in evaluation.trials
        ),
        overall=tuple(filter(None, overalls)),
        groups=tuple(groups),
        zoos=tuple(zoos),
        shapes={name: each.shapes for name, each in measured.items() if each.shapes},
    )


def decision_rates(trials: Trials) -> OperatingPoint:
    """Return only the rates of the system's own decisions."""
    speakers = _speakers([trials])
    return decided(*split(trials, speakers), Bootstrap(len(speakers)))


def _compared(own: Measured, measured: Mapping[_Name, Measured], baseline: str | None) -> Result:
    other = measured.get((baseline or "", own.result.corpus, own.result.condition))
    if other is None or other is own or own.eer_by_draw is None or other.eer_by_draw is None:
        return own.result
    if not (own.result.eer and other.result.eer):
        return own.result
    ratio = eer_ratio(own.result.eer, own.eer_by_draw, other.result.eer, other.eer_by_draw)
    return replace(own.result, eer_ratio=ratio)


def _speakers(all_trials: Iterable[Trials]) -> list[str]:
    return sorted({name for trials in all_trials for name in (*trials.claimed, *trials.owners)})


def _name(trials: Trials) -> _Name:
    return trials.system, trials.corpus, trials.condition
