"""Plots that set conditions, or speakers, side by side."""

from collections.abc import Callable

from voicelab.analysis import Estimate, Result, Summary
from voicelab.analysis.figures import Zoo
from voicelab.report.axes import Rows, axis_around, rate_axis
from voicelab.report.det import system_colour
from voicelab.report.plot import MARKERS, Plot, shortened
from voicelab.report.wording import percent

# A goat's halo still shows under the mark of a lamb or a wolf.
_ANIMALS = {"goat": ("c0 halo", 0), "lamb": ("c2", 1), "wolf": ("c1", 2)}
_MOST_NAMED = 12


def by_condition(
    summary: Summary, corpus: str, title: str, figure: Callable[[Result], Estimate | None]
) -> Plot:
    """Draw one rate of each condition and system, as a point on its interval."""
    results = summary.results_on(corpus)
    rates = [
        (row, result.system, rate)
        for row, condition in enumerate(results.values())
        for result in condition
        if (rate := figure(result))
    ]
    least = min((rate.value or rate.high or 1 for *_, rate in rates), default=1)
    highs = [rate.high or 0 for *_, rate in rates]
    names, systems = [shortened(name, 18) for name in results], summary.systems
    plot = Plot(
        title,
        rate_axis("Rate", round(4 / least), highs, high=0.01),
        Rows("", 0.5 - len(names), 0.5, names),
        height=max(len(results) * (8 + 7 * len(systems)), min(230, 58 * len(results))),
        left=16 + 6 * max(map(len, names)),
    )
    for row, system, rate in rates:
        number, colour = systems.index(system), system_colour(summary, system)
        y = -row - 0.7 * ((number + 0.5) / len(systems) - 0.5)
        plot.line([rate.low, rate.high or 0], [y, y], colour)
        hint = f"{system}: {percent(rate.value)}"
        plot.point(rate.value, y, colour, marker=number % len(MARKERS), hint=hint)
    for number, system in enumerate(systems):
        plot.key(system, system_colour(summary, system), marker=number % len(MARKERS))
    return plot


def zoo_plot(zoo: Zoo, *, as_target: bool) -> Plot | None:
    """Set each speaker's own scores against those of impostors on them, or theirs on others."""
    points = [
        (speaker, own, other)
        for speaker in zoo.speakers
        if (own := speaker.genuine.mean_score) is not None
        and (other := (speaker.as_target if as_target else speaker.as_impostor).mean_score)
        is not None
    ]
    if not points:
        return None
    animals = ("goat", "lamb" if as_target else "wolf")
    plot = Plot(
        "Speakers as targets" if as_target else "Speakers as impostors",
        axis_around("Mean genuine score", [own for _, own, _ in points]),
        axis_around(
            f"Mean impostor score {'against them' if as_target else 'that they reach'}",
            [other for *_, other in points],
        ),
        left=52,
    )
    marked = [point for point in points if set(point[0].animals) & set(animals)]
    for speaker, own, other in points:
        if not set(speaker.animals) & set(animals):
            plot.point(own, other, "grey faint", hint=speaker.speaker)
    for speaker, own, other in marked:
        for colour, marker in (_ANIMALS[each] for each in animals if each in speaker.animals):
            plot.point(own, other, colour, marker=marker, hint=speaker.speaker)
        if len(marked) <= _MOST_NAMED:
            plot.name(own, other, shortened(speaker.speaker, 16))
    for animal in animals:
        plot.key(animal, _ANIMALS[animal][0], kind="point", marker=_ANIMALS[animal][1])
    plot.key("others", "grey faint", kind="point", marker=0)
    return plot
