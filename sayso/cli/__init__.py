"""The `sayso` command. Commands import their work when they run, so that help is instant."""

import click

from common.errors import SaysoError
from sayso.cli.instance import approve, django_command, refuse, serve, setup, tour
from sayso.cli.lab import lab
from sayso.cli.voice import voice

_DJANGO_COMMANDS = ("check", "dbshell", "makemigrations", "migrate", "shell", "showmigrations")


class Refusal(click.ClickException):
    exit_code = 2


class _Sayso(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        """Turn what the person can put right into a message and exit code 2."""
        try:
            return super().invoke(ctx)
        except SaysoError as error:
            raise Refusal(str(error)) from error
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of a pipe has left.
        except OSError as error:
            raise Refusal(
                f"{error.filename}: {error.strerror}." if error.filename else str(error)
            ) from error
        except ModuleNotFoundError as error:
            raise Refusal(f"{error.name} is not installed: run `make install`.") from error


@click.group(cls=_Sayso, epilog=f"Django's own commands work too: {', '.join(_DJANGO_COMMANDS)}.")
@click.version_option(package_name="sayso")
def main() -> None:
    """Sayso: an identity provider that can show that a person said yes."""


for _command in (
    setup,
    serve,
    tour,
    approve,
    refuse,
    voice,
    lab,
    *map(django_command, _DJANGO_COMMANDS),
):
    main.add_command(_command)
