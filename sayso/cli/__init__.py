"""The `sayso` command. Commands import their work when they run, so that help is instant."""

import click

from sayso.cli.audit import audit
from sayso.cli.document import document
from sayso.cli.instance import approve, django_command, refuse, serve, setup, share, tour
from sayso.cli.keys import keys
from sayso.cli.lab import lab
from sayso.cli.refusals import RefusingGroup
from sayso.cli.roles import roles
from sayso.cli.services import services
from sayso.cli.verifier import verifier
from sayso.cli.verify import verify
from sayso.cli.voice import voice

_DJANGO_COMMANDS = ("check", "dbshell", "makemigrations", "migrate", "shell", "showmigrations")


@click.group(
    cls=RefusingGroup, epilog=f"Django's own commands work too: {', '.join(_DJANGO_COMMANDS)}."
)
@click.version_option(package_name="sayso")
def main() -> None:
    """Sayso: an identity provider that can show that a person said yes."""


for _command in (
    setup,
    serve,
    tour,
    approve,
    refuse,
    share,
    document,
    verify,
    audit,
    roles,
    keys,
    services,
    verifier,
    voice,
    lab,
    *map(django_command, _DJANGO_COMMANDS),
):
    main.add_command(_command)
