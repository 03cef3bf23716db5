"""The report: one HTML file with no script, which asks nothing of any other file or host."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from voicelab.analysis import Result, Summary, summarise
from voicelab.analysis.bootstrap import DRAWS
from voicelab.analysis.figures import GroupResult, Overall, Zoo
from voicelab.analysis.groups import FEWEST_IN_GROUP
from voicelab.analysis.zoo import FEWEST_TO_RANK, WORST_SHARE
from voicelab.metrics import TARGET_PRIOR
from voicelab.report.comparisons import by_condition, zoo_plot
from voicelab.report.det import det_of_condition, det_of_corpus, main_conditions
from voicelab.report.distributions import errors_by_threshold, histograms
from voicelab.report.plot import Plot
from voicelab.report.rendering import render
from voicelab.trials import CLEAN, Evaluation


@dataclass(frozen=True, slots=True, kw_only=True)
class _Corpus:
    """What the page says of one corpus. Unless a field is by system, it is of the first one."""

    name: str
    headline: Result
    results: Sequence[Result]
    by_system: Mapping[str, Sequence[Result]]
    overall: Mapping[str, Overall]
    main_conditions: Sequence[str]
    det: Plot
    overview: Sequence[Plot]
    plots: Mapping[str, Sequence[Plot]]  # By condition.
    groups: Sequence[GroupResult]
    zoo: Zoo | None
    zoo_plots: Sequence[Plot]


def write_html(evaluation: Evaluation, path: Path, *, summary: Summary | None = None) -> None:
    """Pass the evaluation's `summary` if it is at hand, to save working it out again."""
    summary = summary or summarise(evaluation)
    page = render(
        "report.html",
        summary=summary,
        corpora=[_corpus(summary, name) for name in summary.corpora],
        about=evaluation.descriptions,
        command=evaluation.command,
        clean=CLEAN,
        draws=DRAWS,
        prior=TARGET_PRIOR,
        fewest_in_group=FEWEST_IN_GROUP,
        fewest_to_rank=FEWEST_TO_RANK,
        worst_share=WORST_SHARE,
    )
    path.write_text(page, encoding="utf-8", newline="\n")


def _corpus(summary: Summary, name: str) -> _Corpus:
    conditions = summary.results_on(name)
    by_system: dict[str, list[Result]] = {}
    for results in conditions.values():
        for result in results:
            by_system.setdefault(result.system, []).append(result)
    own = by_system.get(summary.system) or next(iter(by_system.values()))
    zoo = next((zoo for zoo in summary.zoos if zoo.corpus == name), None)
    zoo_plots = [zoo_plot(zoo, as_target=as_target) for as_target in (True, False)] if zoo else []
    return _Corpus(
        name=name,
        headline=min(own, key=lambda result: result.condition != CLEAN),
        results=own,
        by_system=by_system,
        overall={each.system: each for each in summary.overall if each.corpus == name},
        main_conditions=main_conditions(list(conditions)),
        overview=[
            by_condition(summary, name, "Equal error rate", lambda result: result.eer),
            by_condition(summary, name, "False matches", lambda result: result.shipped.fmr),
            by_condition(summary, name, "False non-matches", lambda result: result.shipped.fnmr),
        ],
        det=det_of_corpus(summary, name, title="DET curves"),
        plots={each.condition: _plots(summary, each, conditions[each.condition]) for each in own},
        groups=[group for group in summary.groups if group.corpus == name],
        zoo=zoo,
        zoo_plots=[plot for plot in zoo_plots if plot],
    )


def _plots(summary: Summary, result: Result, all_systems: Sequence[Result]) -> list[Plot]:
    if not (shapes := summary.shapes_of(result)):
        return []
    return [
        det_of_condition(summary, all_systems),
        errors_by_threshold(summary, result, shapes),
        histograms(summary, result, shapes),
    ]
