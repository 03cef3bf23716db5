"""`sayso lab`: train and calibrate the speech engines. Needs no instance."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from sayso.cli.evaluate import evaluate
from sayso.home import models_folder
from voicecore.cards import ENGINE_NAMES, MODELS, ModelCard

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_out = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=MODELS,
    help="Where to write. By default this replaces the package's own models.",
)


@click.group()
def lab() -> None:
    """Evaluate verifiers, and train and calibrate the speech engines."""


lab.add_command(evaluate)


@lab.command()
@click.argument("corpus", type=_FOLDER)
@_out
def train(corpus: Path, out: Path) -> None:
    """Train the builtin engine. Calibrate it afterwards; its old voiceprints stop working."""
    from voicelab.training.jobs import train_builtin

    click.echo(f"Wrote {train_builtin(corpus, out)}")


@lab.command("train-detector")
@click.argument("corpus", type=_FOLDER)
@click.argument("noises", type=_FOLDER)
@_out
def train_detector(corpus: Path, noises: Path, out: Path) -> None:
    """Train the irregular-signal detector on speech and a folder of other sounds."""
    from voicelab.training.jobs import train_speech_detector

    click.echo(f"Wrote {train_speech_detector(corpus, noises, out)}")


@lab.command()
@click.argument("corpora", metavar="CORPUS...", type=_FOLDER, nargs=-1, required=True)
@click.option("--engine", type=click.Choice(ENGINE_NAMES), required=True)
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep embeddings here for later runs. They are biometric data.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the model card as one line of JSON.")
@_out
def calibrate(
    corpora: tuple[Path, ...], engine: str, cache: Path | None, as_json: bool, out: Path
) -> None:
    """Fit an engine's back ends and thresholds, cross-validate them, and write its card."""
    from voicecore.speaker_model import fetch_speaker_model
    from voicelab.calibration import cards
    from voicelab.calibration.speakers import EmbedderSource

    weights = fetch_speaker_model(models_folder()) if engine == "neural" else None
    card = cards.calibrate(EmbedderSource(engine, weights, cache), corpora, out)
    click.echo(json.dumps(asdict(card)) if as_json else _describe(card))


def _describe(card: ModelCard) -> str:
    lines = [f"{card.engine} ({card.model_id}), threshold {card.threshold}", card.measured_on]
    lines += [
        f"{row.corpus}, {row.condition}: EER {row.equal_error_rate:.2%}, false matches "
        f"{row.false_match_rate:.3%}, false non-matches {row.false_non_match_rate:.1%}"
        for row in card.measurements
    ]
    lines += [
        f"{row.corpus}: failures to enrol {row.failure_to_enrol_rate:.1%}, "
        f"mixed takes refused {row.mixed_takes_refused_rate:.1%}"
        for row in card.enrolments
    ]
    return "\n".join(lines)
