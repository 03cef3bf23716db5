"""`sayso lab evaluate`: error rates of a verifier on a corpus. Only --service needs an instance."""

import json
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sayso.cli import lab_runs
from sayso.cli.engines import choose_engine, engine_option, weights_of
from voicecore.cards import ENGINE_NAMES, calibration_files

if TYPE_CHECKING:
    from voicelab.corpus import Corpus
    from voicelab.systems import System

_SERVICE_IMPOSTORS = 3_000  # Each trial is a whole check there, and may be billed.
_COUNT = click.IntRange(1)


def _list_conditions(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from voicelab.conditions import listing

        click.echo("\n".join(listing()))
        context.exit()


@click.command()
@click.argument("path", metavar="CORPUS", type=lab_runs.CORPUS)
@engine_option
@click.option(
    "--calibration", type=lab_runs.FOLDER, help="A folder that `sayso lab calibrate` wrote."
)
@lab_runs.baseline_option
@click.option("--service", metavar="ID", help="Evaluate a verifier through the BCA's protocol.")
@click.option("--system", metavar="FILE.py:NAME", multiple=True, help="Evaluate your own system.")
@click.option(
    "--conditions",
    metavar="A,B",
    multiple=True,
    help="What happens to the test clips, or a group such as standard or all. By default, clean.",
)
@click.option(
    "--list-conditions",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_conditions,
    help="List the conditions and their groups, and exit.",
)
@click.option("--weights", metavar="A=3,B=1", default="", help="How common each condition is.")
@lab_runs.noises_option
@lab_runs.rooms_option
@click.option("--speakers", metavar="N", type=click.IntRange(2), help="Sample N speakers.")
@click.option("--tests", metavar="N", type=_COUNT, help="Sample N test clips of each speaker.")
@click.option(
    "--impostors",
    metavar="N",
    type=_COUNT,
    help=f"Sample N impostor trials. By default all, or {_SERVICE_IMPOSTORS} with --service.",
)
@click.option(
    "--scores", metavar="OUT.tsv", type=lab_runs.OUT_FILE, help="Write a row for each trial."
)
@lab_runs.report_option
@lab_runs.det_option
@click.option("--json", "as_json", is_flag=True, help="Print the figures as one line of JSON.")
def evaluate(
    *,
    path: Path,
    engine: str | None,
    calibration: Path | None,
    baseline: bool,
    service: str | None,
    system: tuple[str, ...],
    conditions: tuple[str, ...],
    weights: str,
    noises: Path | None,
    rooms: Path | None,
    speakers: int | None,
    tests: int | None,
    impostors: int | None,
    scores: Path | None,
    report: Path | None,
    det: Path | None,
    as_json: bool,
) -> None:
    """Measure error rates on a folder with a clips.tsv, or with a folder for each speaker."""
    from voicelab import evaluation
    from voicelab.conditions import open_conditions, read_weights
    from voicelab.corpus import open_corpus
    from voicelab.evaluation.outputs import replacing, require_writable
    from voicelab.evaluation.progress import ProgressLine
    from voicelab.report import as_text, write_scores

    corpus = open_corpus(path)
    names = ",".join(conditions or ["clean"]).split(",")
    opened = open_conditions(names, noises=noises, rooms=rooms, corpus=path)
    shares = read_weights(weights, opened)
    with_engine = bool(engine or calibration) or not (service or system)
    systems = _local_systems(system, with_engine, engine, calibration, baseline)
    outputs = [out for out in (scores, report, det) if out]
    require_writable(outputs, inputs=_inputs(corpus, systems))
    corpus = corpus.sample(speakers=speakers, tests_per_speaker=tests)

    with ExitStack() as stack:
        # A run that is told to stop still has its systems forget everyone.
        usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
        stack.callback(signal.signal, signal.SIGTERM, usual)
        if service:
            from sayso.cli.services import service_under_test

            remote, corpus = stack.enter_context(service_under_test(service, corpus))
            systems.insert(0, remote)
        found = evaluation.evaluate(
            systems,
            corpus,
            opened,
            impostor_trials=impostors or (_SERVICE_IMPOSTORS if service else None),
            progress=ProgressLine(sys.stderr),
        )
    found = replace(found, baseline="baseline" if baseline else None, weights=shares)

    if scores:
        with replacing(scores) as draft:
            write_scores(found, draft)
    summary = lab_runs.write_reports(found, report=report, det=det)
    click.echo(json.dumps(summary.as_json()) if as_json else as_text(summary))


def _local_systems(
    plugins: tuple[str, ...],
    with_engine: bool,
    engine: str | None,
    calibration: Path | None,
    baseline: bool,
) -> list["System[Any]"]:
    from voicelab.systems.engine import EngineSystem
    from voicelab.systems.plugged import PluggedSystem

    systems: list[System[Any]] = [*map(PluggedSystem, plugins)]
    if with_engine:
        name, weights = choose_engine(engine or _only_engine_in(calibration))
        systems.append(EngineSystem(name, weights, calibration))
    if baseline and (campplus := weights_of("neural")):
        from voicelab.systems.baseline import baselines

        systems += baselines(campplus)
    return systems


def _only_engine_in(calibration: Path | None) -> str | None:
    carded = [name for name in ENGINE_NAMES if calibration_files(name, calibration)[0].exists()]
    return carded[0] if len(carded) == 1 else None


def _inputs(corpus: "Corpus", systems: list["System[Any]"]) -> Iterator[Path]:
    from voicelab.plugins import plugin_files

    yield from corpus.files
    for system in systems:
        yield from system.about.files
    yield from plugin_files()
