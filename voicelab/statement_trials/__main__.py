"""The command line of the statement trials."""

from pathlib import Path

import click

from common.errors import SaysoError
from voicelab.corpus import read_corpus
from voicelab.statement_trials.running import corpus_trials, summarise, synthetic_trials
from voicelab.statement_trials.transcripts import readings
from voicelab.synthesis import VOICES


@click.command()
@click.argument(
    "corpus", type=click.Path(exists=True, file_okay=False, path_type=Path), required=False
)
@click.option("--tuning", is_flag=True, help="Use the speakers that the rule was tuned on.")
@click.option("--piper", type=click.Choice(sorted(VOICES)), help="Use no corpus, but this voice.")
@click.option("--contracts", type=click.IntRange(1), default=30, help="How many Piper reads.")
@click.option("--wrong/--no-wrong", default=True, help="Whether to try misreadings too.")
@click.option(
    "--models",
    type=click.Path(file_okay=False, path_type=Path),
    default=".cache/models",
    help="Where Piper's voices are kept.",
)
def main(
    corpus: Path | None, tuning: bool, piper: str | None, contracts: int, wrong: bool, models: Path
) -> None:
    """Measure the check of statements, on a corpus with transcripts or on Piper's readings."""
    try:
        if corpus and not piper:
            trials = corpus_trials(readings(read_corpus(corpus), held_out=not tuning), wrong=wrong)
        elif piper and not corpus:
            trials = synthetic_trials(contracts, voice=piper, folder=models, wrong=wrong)
        else:
            raise click.UsageError("Give either CORPUS or --piper VOICE.")
        click.echo("\n".join(summarise(list(trials))))
    except SaysoError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
