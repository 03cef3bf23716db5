"""`sayso lab calibrate`: refit an engine's back ends, threshold and card. Needs no instance."""

import json
import sys
from dataclasses import asdict, replace
from pathlib import Path

import click

from sayso.cli.engines import weights_of
from sayso.cli.evaluate import _FOLDER, _OUT, _command
from voicecore.cards import CALIBRATION_SETTING, ENGINE_NAMES, MODELS, calibration_files

_NEW_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument(
    "paths",
    metavar="CORPUS...",
    type=click.Path(exists=True, path_type=Path),
    nargs=-1,
    required=True,
)
@click.option("--engine", type=click.Choice(ENGINE_NAMES), required=True)
@click.option(
    "--out",
    type=_NEW_FOLDER,
    default=MODELS,
    help=f"A folder for {CALIBRATION_SETTING} to name. By default, the package's own models.",
)
@click.option("--conditions", metavar="A,B", multiple=True, help="More that it must hold in.")
@click.option("--noises", type=_FOLDER, help="By default `noise`, in or beside the first corpus.")
@click.option("--rooms", type=_FOLDER, help="By default `rooms`, in or beside the first corpus.")
@click.option("--baseline", is_flag=True, help="Also run CAM++ with a mean embedding and cosine.")
@click.option("--cache", type=_NEW_FOLDER, help="Keep embeddings here. They are biometric data.")
@click.option("--report", metavar="OUT.html", type=_OUT, help="Write a self-contained report.")
@click.option("--det", metavar="OUT.svg", type=_OUT, help="Write a small DET plot.")
@click.option("--json", "as_json", is_flag=True, help="Print the model card as one line of JSON.")
def calibrate(
    *,
    paths: tuple[Path, ...],
    engine: str,
    out: Path,
    conditions: tuple[str, ...],
    noises: Path | None,
    rooms: Path | None,
    baseline: bool,
    cache: Path | None,
    report: Path | None,
    det: Path | None,
    as_json: bool,
) -> None:
    """Fit an engine's back ends and threshold, cross-validate them, and write its card."""
    from voicelab import calibration
    from voicelab.analysis import summarise
    from voicelab.calibration.calibrating import CONDITIONS
    from voicelab.calibration.comparing import beside
    from voicelab.conditions import open_conditions
    from voicelab.corpus import open_corpus
    from voicelab.evaluation.outputs import replacing, require_writable
    from voicelab.evaluation.progress import ProgressLine
    from voicelab.report import as_text, det_svg, write_html

    corpora = [open_corpus(path) for path in paths]
    names = ",".join([*CONDITIONS, *conditions]).split(",")
    opened = open_conditions(names, noises=noises, rooms=rooms, corpus=paths[0])
    source = calibration.EmbedderSource(engine, weights_of(engine), cache)
    campplus = weights_of("neural") if baseline else None
    out.mkdir(parents=True, exist_ok=True)
    require_writable(
        [*calibration_files(engine, out), *(path for path in (report, det) if path)],
        inputs=(p for c in corpora for p in (c.listing, *(clip.path for clip in c.clips)) if p),
    )

    progress = ProgressLine(sys.stderr)
    made = calibration.calibrate(source, corpora, opened, progress=progress)
    calibration.write_calibration(made, out)
    found = replace(made.held_out, command=_command(click.get_current_context()))
    if campplus:
        from voicelab.systems.baseline import baselines

        found = beside(found, baselines(campplus), corpora, opened, progress)
    summary = summarise(found)
    if report:
        with replacing(report) as draft:
            write_html(found, draft, summary=summary)
    if det:
        with replacing(det) as draft:
            draft.write_text(det_svg(summary), encoding="utf-8")
    if as_json:
        click.echo(json.dumps(asdict(made.card)))
    else:
        click.echo(f"{as_text(summary)}\n\nThe threshold is {made.card.threshold}. Wrote {out}.")
