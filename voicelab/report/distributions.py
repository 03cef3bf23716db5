"""Plots along the scale of scores. A system's conditions share that axis, so that shifts show."""

import numpy as np

from voicelab.analysis import Result, Summary
from voicelab.analysis.shapes import Shapes
from voicelab.report.axes import Axis, rate_axis
from voicelab.report.plot import Plot

_GENUINE, _IMPOSTOR = "c0", "c1 dashed"


def errors_by_threshold(summary: Summary, result: Result, shapes: Shapes) -> Plot:
    x = _score_axis("Threshold", summary, result)
    trials = max(result.genuine_trials, result.impostor_trials)
    plot = Plot("Error against threshold", x, rate_axis("Error rate", trials, [], high=0.99))
    thresholds = np.concatenate([[x.low], shapes.sweep.thresholds, [x.high]])
    for name, rates, style in (
        ("false non-matches", shapes.sweep.fnmr, _GENUINE),
        ("false matches", shapes.sweep.fmr, _IMPOSTOR),
    ):
        plot.line(thresholds, np.pad(rates, 1, mode="edge"), style)
        plot.key(name, style)
    _mark_shipped(plot, result)
    for point in result.reference.values():
        if point.threshold is not None:
            plot.line([point.threshold] * 2, [plot.y.low, plot.y.high], "rule grey dotted")
    if result.reference:
        plot.key("reference thresholds", "rule grey dotted")
    return plot


def histograms(summary: Summary, result: Result, shapes: Shapes) -> Plot:
    tallest = 100 * max(shapes.genuine_shares.max(), shapes.impostor_shares.max())
    y = Axis("Share of its trials (%)", 0, 1.08 * tallest)
    plot = Plot("Scores", _score_axis("Score", summary, result), y)
    for name, shares, style in (
        ("genuine", shapes.genuine_shares, _GENUINE),
        ("impostor", shapes.impostor_shares, _IMPOSTOR),
    ):
        plot.area(np.repeat(shapes.bin_edges, 2), np.pad(np.repeat(100 * shares, 2), 1), style)
        plot.key(name, style, kind="area")
    _mark_shipped(plot, result)
    return plot


def _score_axis(label: str, summary: Summary, result: Result) -> Axis:
    ends = []
    for other in summary.results:
        if (other.system, other.corpus) == (result.system, result.corpus):
            if shapes := summary.shapes_of(other):
                ends += [shapes.bin_edges[0], shapes.bin_edges[-1]]
            if other.shipped.threshold is not None:
                ends.append(other.shipped.threshold)
    return Axis(f"{label} (log-likelihood ratio)" if result.cllr else label, min(ends), max(ends))


def _mark_shipped(plot: Plot, result: Result) -> None:
    if (threshold := result.shipped.threshold) is not None:
        plot.line([threshold] * 2, [plot.y.low, plot.y.high], "rule ink")
        plot.key("shipped threshold", "rule ink")
