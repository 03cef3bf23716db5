"""Detection error trade-off curves."""

from collections.abc import Sequence

import numpy as np

from voicelab.analysis import Result, Summary
from voicelab.report.axes import rate_axis
from voicelab.report.plot import MARKERS, WIDTH, Plot
from voicelab.report.rendering import render
from voicelab.report.wording import percent

_MAIN_CONDITIONS = ("clean", "noise", "room", "phone")
_DASHES = ("solid", "dashed", "dotted")
_PANELS_IN_A_ROW = 2


def det_svg(summary: Summary) -> str:
    """Return an SVG file with a panel for each corpus."""
    plots = [det_of_corpus(summary, corpus, title=corpus) for corpus in summary.corpora]
    return render(
        "det.svg",
        title=f"DET curves of {summary.system} on {', '.join(summary.corpora)}",
        plots=plots,
        columns=min(len(plots), _PANELS_IN_A_ROW),
        width=WIDTH,
        height=max(plot.height for plot in plots),
    )


def det_of_corpus(summary: Summary, corpus: str, *, title: str) -> Plot:
    """Colour tells the conditions apart, and dashes the systems."""
    by_condition = summary.results_on(corpus)
    conditions = main_conditions(list(by_condition))
    results = [result for condition in conditions for result in by_condition[condition]]
    plot = _frame(title, results)
    for number, condition in enumerate(conditions):
        for result in by_condition[condition]:
            _draw(plot, summary, result, f"c{number}", number)
        plot.key(condition, f"c{number}", marker=number)
    if len(systems := dict.fromkeys(result.system for result in results)) > 1:
        plot.new_key_row()
        for system in systems:
            plot.key(system, f"ink {_dash(summary, system)}")
    return plot


def det_of_condition(summary: Summary, results: Sequence[Result]) -> Plot:
    plot = _frame(
        "DET curve", [each for each in summary.results if each.corpus == results[0].corpus]
    )
    for result in results:
        number = summary.systems.index(result.system) % len(MARKERS)
        _draw(plot, summary, result, system_colour(summary, result.system), number)
        style = f"{system_colour(summary, result.system)} {_dash(summary, result.system)}"
        plot.key(result.system, style)
    if (shapes := summary.shapes_of(results[0])) and shapes.band.size:
        fmrs, lows, highs = shapes.band
        style = f"band {system_colour(summary, results[0].system)}"
        plot.area(np.append(fmrs, fmrs[::-1]), np.append(lows, highs[::-1]), style)
        plot.key("95% interval", style, kind="area")
    return plot


def main_conditions(conditions: Sequence[str]) -> list[str]:
    """Choose no more conditions than one plot can show."""
    if len(conditions) <= len(MARKERS):
        return list(conditions)
    main = [condition for condition in conditions if condition in _MAIN_CONDITIONS]
    return main if len(main) > 2 else list(dict.fromkeys([*main, *conditions]))[: len(MARKERS)]


def system_colour(summary: Summary, system: str) -> str:
    if system == summary.baseline != summary.system:
        return "grey"
    return f"c{summary.systems.index(system) % len(MARKERS)}"


def _frame(title: str, results: Sequence[Result]) -> Plot:
    eers = [result.eer.value for result in results if result.eer]
    fmrs = [result.shipped.fmr.value for result in results if result.shipped.fmr]
    fnmrs = [result.shipped.fnmr.value for result in results if result.shipped.fnmr]
    impostors = max(result.impostor_trials for result in results)
    genuine = max(result.genuine_trials for result in results)
    plot = Plot(
        title,
        rate_axis("False match rate", impostors, eers + fmrs, high=0.5),
        rate_axis("False non-match rate", genuine, eers + fnmrs, high=0.8),
    )
    plot.line([0, 1], [0, 1], "guide")
    return plot


def _draw(plot: Plot, summary: Summary, result: Result, colour: str, marker: int) -> None:
    if shapes := summary.shapes_of(result):
        plot.line(shapes.det.fmr, shapes.det.fnmr, f"{colour} {_dash(summary, result.system)}")
    fmr, fnmr = result.shipped.fmr, result.shipped.fnmr
    if fmr and fnmr and result.system == summary.system:
        hint = f"Shipped threshold: FMR {percent(fmr.value)}, FNMR {percent(fnmr.value)}"
        plot.point(fmr.value, fnmr.value, colour, marker=marker, hint=hint)


def _dash(summary: Summary, system: str) -> str:
    return _DASHES[min(summary.systems.index(system), len(_DASHES) - 1)]
