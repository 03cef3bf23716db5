"""The `sayso` command. Commands import their work when they run, so that help is instant."""

import click


@click.group()
def main() -> None:
    """Sayso: an identity provider that can show that a person said yes."""
