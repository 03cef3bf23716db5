"""`sayso lab calibrate`: refit an engine's back ends, threshold and card. Needs no instance."""

import json
import shlex
import sys
from dataclasses import asdict
from pathlib import Path

import click

from sayso.cli import lab_runs
from sayso.cli.engines import weights_of
from voicecore.cards import CALIBRATION_SETTING, ENGINE_NAMES, MODELS, calibration_files


@click.command()
@click.argument("paths", metavar="CORPUS...", type=lab_runs.CORPUS, nargs=-1, required=True)
@click.option("--engine", type=click.Choice(ENGINE_NAMES), required=True)
@click.option(
    "--out",
    type=lab_runs.OUT_FOLDER,
    default=MODELS,
    help=f"A folder for {CALIBRATION_SETTING} to name. By default it replaces the package's.",
)
@click.option(
    "--conditions",
    metavar="A,B",
    multiple=True,
    help="Conditions that the threshold must hold in, besides the standard four.",
)
@lab_runs.noises_option
@lab_runs.rooms_option
@lab_runs.baseline_option
@click.option(
    "--cache", type=lab_runs.OUT_FOLDER, help="Keep embeddings here. They are biometric data."
)
@lab_runs.report_option
@lab_runs.det_option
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
    from voicelab.calibration.calibrating import CONDITIONS
    from voicelab.calibration.comparing import beside
    from voicelab.conditions import open_conditions
    from voicelab.corpus import open_corpus
    from voicelab.evaluation.outputs import require_writable
    from voicelab.evaluation.progress import ProgressLine
    from voicelab.plugins import plugin_files
    from voicelab.report import as_text

    corpora = [open_corpus(path) for path in paths]
    names = ",".join([*CONDITIONS, *conditions]).split(",")
    opened = open_conditions(names, noises=noises, rooms=rooms, corpus=paths[0])
    source = calibration.EmbedderSource(engine, weights_of(engine), cache)
    campplus = weights_of("neural") if baseline else None
    card_file, backends_file = calibration_files(engine, out)
    inputs = [file for corpus in corpora for file in corpus.files]
    require_writable(
        [card_file, backends_file, *filter(None, (report, det))],
        inputs=[*inputs, *filter(None, (source.speaker_model, campplus)), *plugin_files()],
        new_folder=card_file.parent,
    )

    progress = ProgressLine(sys.stderr)
    made = calibration.calibrate(source, corpora, opened, progress=progress)
    calibration.write_calibration(made, out)
    found = made.held_out
    if campplus:
        from voicelab.systems.baseline import baselines

        found = beside(found, baselines(campplus), corpora, opened, progress)
    summary = lab_runs.write_reports(found, report=report, det=det)
    if as_json:
        click.echo(json.dumps(asdict(made.card)))
        return
    click.echo(f"{as_text(summary)}\n\nThe threshold is {made.card.threshold}. Wrote {out}.")
    if card_file.parent != MODELS.resolve():
        click.echo(f"To use it, set {CALIBRATION_SETTING}={shlex.quote(str(card_file.parent))}")
