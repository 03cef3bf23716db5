"""`sayso lab`: train and calibrate the speech engines. Needs no instance."""

from pathlib import Path

import click

from sayso.cli.calibrate import calibrate
from sayso.cli.evaluate import evaluate
from sayso.cli.words import words
from voicecore.cards import MODELS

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
lab.add_command(calibrate)
lab.add_command(words)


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
