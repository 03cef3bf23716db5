"""`sayso lab words`: measure the checks of words and statements, and train their network."""

from pathlib import Path

import click

from sayso.home import models_folder

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

_corpus = click.argument("corpus", type=_FOLDER, required=False)
_alone = click.option("--alone", is_flag=True, help="Go without the second opinion.")


@click.group()
def words() -> None:
    """Measure and train the checks of words."""


@words.command()
@_corpus
@click.option("--condition", default="clean", help="As in `sayso lab evaluate`, such as noise.")
@click.option("--join", type=click.IntRange(1), default=1, help="Clips to join into one reading.")
@click.option("--wrong", type=click.IntRange(0), default=1, help="Wrong texts for each recording.")
@click.option("--swaps", is_flag=True, help="Also swap a key word for a near-sounding one.")
@click.option("--halves", is_flag=True, help="Also try half of each recording.")
@click.option("--piper", type=click.IntRange(1), help="Use no corpus, but N prompts a voice.")
@_alone
def prompts(
    corpus: Path | None,
    condition: str,
    join: int,
    wrong: int,
    swaps: bool,
    halves: bool,
    piper: int | None,
    alone: bool,
) -> None:
    """Measure the words check on every second speaker of CORPUS, or on Piper's readings."""
    from voicelab.conditions import open_conditions
    from voicelab.corpus import read_corpus
    from voicelab.words_trials.prompts import synthetic_trials
    from voicelab.words_trials.recordings import Setup, corpus_trials, held_out_readings
    from voicelab.words_trials.running import summarise

    if piper and not corpus:
        model = _words_model(alone)
        trials = synthetic_trials(piper, folder=models_folder(), n_wrong=wrong, words_model=model)
        click.echo("\n".join(summarise(list(trials))))
        return
    if piper or not corpus:
        raise click.UsageError("Give either CORPUS or --piper N.")
    readings = held_out_readings(read_corpus(corpus), join=join)
    for named in open_conditions(condition.split(","), corpus=corpus).items():
        model = _words_model(alone)
        setup = Setup(condition=named, n_wrong=wrong, halves=halves, swaps=swaps, words_model=model)
        click.echo("\n  ".join([named[0], *summarise(corpus_trials(readings, setup))]))


@words.command()
@_corpus
@click.option("--tuning", is_flag=True, help="Use the speakers that the rule was tuned on.")
@click.option("--every", type=click.IntRange(1), default=1, help="Take only every Nth reading.")
@click.option("--piper", metavar="VOICE", help="Use no corpus, but john or ljspeech.")
@click.option("--contracts", type=click.IntRange(1), default=30, help="How many Piper reads.")
@click.option("--wrong/--no-wrong", default=True, help="Whether to try misreadings too.")
@_alone
def statements(
    corpus: Path | None,
    tuning: bool,
    every: int,
    piper: str | None,
    contracts: int,
    wrong: bool,
    alone: bool,
) -> None:
    """Measure the check of statements, on CORPUS or on Piper's readings of contracts."""
    from voicelab.corpus import read_corpus
    from voicelab.statement_trials.running import corpus_trials, summarise, synthetic_trials
    from voicelab.statement_trials.transcripts import readings
    from voicelab.synthesis import VOICES

    if corpus and not piper:
        chosen = readings(read_corpus(corpus), held_out=not tuning)[::every]
        trials = corpus_trials(chosen, wrong=wrong, words_model=_words_model(alone))
    elif piper and piper in VOICES and not corpus:
        folder, model = models_folder(), _words_model(alone)
        trials = synthetic_trials(
            contracts, voice=piper, folder=folder, wrong=wrong, words_model=model
        )
    else:
        raise click.UsageError(f"Give either CORPUS or --piper {' or '.join(VOICES)}.")
    click.echo("\n".join(summarise(list(trials))))


@words.command()
@click.argument("corpora", metavar="CORPUS...", type=_FOLDER, nargs=-1, required=True)
@click.option("--whole", type=_FOLDER, multiple=True, help="A corpus with no speaker held out.")
@click.option("--steps", type=click.IntRange(1), default=7_000, help="Batches to train on.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True)
def train(corpora: tuple[Path, ...], whole: tuple[Path, ...], steps: int, out: Path) -> None:
    """Train the phone network, on those speakers of each CORPUS that are never measured."""
    from voicelab.corpus import read_corpus
    from voicelab.phone_network.training import train_network
    from voicelab.words_trials.recordings import every_second_speaker

    halves = [every_second_speaker(read_corpus(corpus), held_out=False) for corpus in corpora]
    clips = [clip for half in halves for own in half for clip in own]
    clips += [clip for corpus in whole for clip in read_corpus(corpus) if clip.text]
    used = train_network(clips, out, steps=steps)
    click.echo(f"Wrote {click.format_filename(out)}, from {used} of {len(clips)} clips.")


def _words_model(alone: bool) -> Path | None:
    """A failed download is an error here, since the figures would quietly be other ones."""
    from voicecore.words_model import fetch_words_model

    model = None if alone else fetch_words_model(models_folder())
    if not model:
        click.echo("Measuring without the second opinion.", err=True)
    return model
