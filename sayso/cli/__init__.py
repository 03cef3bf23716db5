"""The `sayso` command. Commands import their work when they run, so that help is instant."""

import click

from sayso.cli.lab import lab
from sayso.cli.voice import voice


@click.group()
def main() -> None:
    """Sayso: an identity provider that can show that a person said yes."""


main.add_command(lab)
main.add_command(voice)
