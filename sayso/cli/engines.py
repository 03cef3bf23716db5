"""Which speech engine a command runs, and where its weights are."""

from pathlib import Path

import click

from sayso.home import models_folder
from voicecore.cards import ENGINE_NAMES
from voicecore.errors import ModelUnavailableError

engine_option = click.option(
    "--engine",
    type=click.Choice(ENGINE_NAMES),
    help="By default neural, or builtin if neural's model cannot be downloaded.",
)


def weights_of(engine: str) -> Path | None:
    from voicecore.speaker_model import fetch_speaker_model

    return fetch_speaker_model(models_folder()) if engine == "neural" else None


def choose_engine(asked_for: str | None) -> tuple[str, Path | None]:
    from voicecore.speaker_model import chosen_speaker_model

    if asked_for:
        return asked_for, weights_of(asked_for)
    if chosen := chosen_speaker_model():  # A mistyped setting is an error, not a failed download.
        return "neural", chosen
    try:
        return "neural", weights_of("neural")
    except ModelUnavailableError as error:
        click.echo(f"{error}\nUsing the builtin engine, which is less accurate.", err=True)
        return "builtin", None
