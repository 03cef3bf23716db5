"""What `sayso lab evaluate` and `calibrate` share: options, and the writing of what they found."""

import re
import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from voicelab.analysis import Summary
    from voicelab.trials import Evaluation

CORPUS = click.Path(exists=True, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
OUT_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
OUT_FOLDER = click.Path(file_okay=False, path_type=Path)

baseline_option = click.option(
    "--baseline", is_flag=True, help="Also run CAM++ with a mean embedding and cosine."
)
noises_option = click.option(
    "--noises", type=FOLDER, help="By default `noise`, in or beside the first CORPUS."
)
rooms_option = click.option(
    "--rooms", type=FOLDER, help="By default `rooms`, in or beside the first CORPUS."
)
report_option = click.option(
    "--report", metavar="OUT.html", type=OUT_FILE, help="Write a self-contained report."
)
det_option = click.option("--det", metavar="OUT.svg", type=OUT_FILE, help="Write a small DET plot.")

# --out is kept: pasted without it, the command would replace the package's models.
_NOT_IN_COMMAND = {"scores", "report", "det", "as_json", "cache"}


def write_reports(found: "Evaluation", *, report: Path | None, det: Path | None) -> "Summary":
    from voicelab.analysis import summarise
    from voicelab.evaluation.outputs import replacing
    from voicelab.report import det_svg, write_html

    summary = summarise(found)
    if report:
        found = replace(found, command=_command(click.get_current_context()))
        with replacing(report) as draft:
            write_html(found, draft, summary=summary)
    if det:
        with replacing(det) as draft:
            draft.write_text(det_svg(summary), encoding="utf-8")
    return summary


def _command(context: click.Context) -> str:
    """What makes the same figures again. Reports travel, so it names no folder above a file."""
    words = []
    for parameter in context.command.params:
        given = context.params.get(parameter.name or "")
        if not given or parameter.name in _NOT_IN_COMMAND:
            continue
        for value in given if isinstance(given, tuple) else [given]:
            if isinstance(parameter, click.Option):
                words.append(parameter.opts[0])
            if value is not True:
                words.append(value.resolve().name if isinstance(value, Path) else _bare(str(value)))
    return shlex.join(["sayso", "lab", str(context.command.name), *words])


def _bare(names: str) -> str:
    return re.sub(r"[^,+]*[/\\]", "", names)
