"""The summary for a terminal."""

from collections.abc import Iterator, Sequence
from unicodedata import combining, east_asian_width

from voicelab.analysis import Estimate, Result, Summary
from voicelab.analysis.figures import OperatingPoint
from voicelab.report import wording
from voicelab.report.wording import MISSING, printable
from voicelab.wording import count, some_of

_KEY = (
    "FMR and FNMR are false matches and false non-matches at the shipped threshold.\n"
    '"Cannot tell" counts in the FNMR. In brackets: 95% intervals by speaker.'
)


def as_text(summary: Summary) -> str:
    by_run: dict[tuple[str, str], list[Result]] = {}
    for result in summary.results:
        by_run.setdefault((result.corpus, result.system), []).append(result)
    blocks = ["\n".join(_block(summary, results)) for results in by_run.values()]
    return "\n\n".join([*blocks, _KEY, *(f"Note: {printable(note)}" for note in summary.notes)])


def _block(summary: Summary, results: Sequence[Result]) -> Iterator[str]:
    first = results[0]
    yield printable(
        f"{first.system} on {first.corpus}: {count(first.enrolled, 'speaker')} enrolled, "
        f"{first.genuine_trials:,} genuine and {first.impostor_trials:,} impostor trials"
    )
    if failed := first.failed_to_enrol:
        yield printable(f"Failed to enrol: {some_of(failed)}")
    rows = [["condition", "EER", "FMR", "FNMR", "cannot tell", "EER / baseline's"]]
    for result in results:
        ratio = result.eer_ratio
        rows.append(
            [
                printable(result.condition),
                _rate(result.eer),
                *_rates(result.shipped),
                wording.percent(result.cannot_tell.value if result.cannot_tell else None),
                f"{wording.number(ratio.value)} [{wording.number_span(ratio)}]" if ratio else "",
            ]
        )
    for overall in summary.overall:
        if (overall.system, overall.corpus) == (first.system, first.corpus) and len(results) > 1:
            rows.append(["overall", "", *_rates(overall.shipped), "", ""])
    yield from _aligned(rows)


def _rates(point: OperatingPoint) -> list[str]:
    return [_rate(point.fmr), _rate(point.fnmr)]


def _rate(rate: Estimate | None) -> str:
    return f"{wording.percent(rate.value)} [{wording.percent_span(rate)}]" if rate else MISSING


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Line the cells up, leaving out a column that has only its heading."""
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    widths = [max(map(_width, column)) for column in columns]
    for row in zip(*columns, strict=True):
        cells = (
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        yield "  ".join(cells).rstrip().replace("\N{EN DASH}", "-")


def _width(text: str) -> int:
    return sum(2 if east_asian_width(each) in "WF" else 1 for each in text if not combining(each))
