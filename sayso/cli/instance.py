"""The commands that set up, serve and tour an instance."""

import os
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO
from uuid import UUID

import click

from sayso.address import ConfigurationError, public_address
from sayso.alone.home import ensure_verifier_home, is_verifier_home, last_local_port
from sayso.home import home_folder, models_folder
from sayso.instance import ensure_instance
from voicecore.cards import ENGINE_NAMES

if TYPE_CHECKING:
    from idp.accounts.models import Person

port_option = click.option(
    "--port", type=click.IntRange(1, 65535), help="Where to listen.  [default: PORT, or 8000]"
)


def start_django(port: int | None = None, *, verifier_too: bool = False) -> None:
    """`verifier_too` is for commands that also work on a verifier alone."""
    import django

    if is_verifier_home():
        if not verifier_too:
            raise ConfigurationError(
                f"{home_folder()} holds a verifier alone, and this command needs a whole instance."
            )
        os.environ["DJANGO_SETTINGS_MODULE"] = "sayso.alone.settings"
    if port:
        os.environ["PORT"] = str(port)  # The web process reads its settings anew.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sayso.settings")
    django.setup()


@click.command()
@click.option("--engine", type=click.Choice(ENGINE_NAMES), help="People must then enrol again.")
@click.option("--change-host", is_flag=True, help="Move to SAYSO_URL's host. Ends every passkey.")
@click.option("--recertify", is_flag=True, help="Certify the verifier again after a revocation.")
def setup(engine: str | None, change_host: bool, recertify: bool) -> None:
    """Set up or upgrade the instance in SAYSO_HOME. Safe to repeat."""
    if is_verifier_home():
        from sayso.cli.verifier import setup as set_up_verifier

        if recertify:
            raise click.UsageError("A verifier alone is certified by `sayso verifier apply`.")
        click.get_current_context().invoke(set_up_verifier, engine=engine, change_host=change_host)
        return
    ensure_instance(public_address(), change_host=change_host)
    start_django()
    from sayso.setup import set_up

    set_up(engine=engine, lift_revocation=recertify, say=click.echo)
    click.echo(f"The instance in {home_folder()} is ready. Start it with `sayso serve`.")


@click.command()
@port_option
def serve(port: int | None) -> None:
    """Serve the instance, or the verifier alone. On localhost, set an instance up if need be."""
    if is_verifier_home():
        _serve_verifier(port)
        return
    if (address := public_address()).is_local:
        ensure_instance(address)
    start_django(port)
    from sayso.greeting import greeting
    from sayso.server import require_free_port, serve_forever
    from sayso.setup import set_up

    require_free_port()
    click.echo(f"Instance: {home_folder()}")
    set_up(say=click.echo)
    serve_forever(greeting())


def _serve_verifier(port: int | None) -> None:
    ensure_verifier_home()
    start_django(port or (None if os.environ.get("PORT") else last_local_port()), verifier_too=True)
    from sayso.alone.setup import set_up, summary
    from sayso.server import require_free_port, serve_forever

    require_free_port()
    # A words model that arrived with a restart would change the digest, and void the manifest.
    about = summary(set_up(relocate=True, install_words_model=False), now=datetime.now(UTC))
    serve_forever(f"\n{about}\n\nThe verifier is running. Ctrl-C stops it.")


@click.command()
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="Leave its files here."
)
@click.option("--serve", "keep_serving", is_flag=True, help="Then serve it, with sign-in links.")
@port_option
def tour(out: Path | None, keep_serving: bool, port: int | None) -> None:
    """Go through the whole journey on a throwaway instance. Needs no microphone."""
    if out:
        out.mkdir(parents=True, exist_ok=True)
    # Downloads are worth keeping. Nothing else of a real instance may be touched.
    os.environ["SAYSO_MODELS"] = str(models_folder())
    for name in ("SAYSO_URL", "DATABASE_URL", "EMAIL_URL", "DJANGO_SETTINGS_MODULE"):
        os.environ.pop(name, None)
    home_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="tour-", dir=home_folder()) as home:
        os.environ["SAYSO_HOME"] = home
        ensure_instance(public_address(), demo=True)
        start_django(port)
        _run_tour(out, keep_serving=keep_serving)


def _run_tour(out: Path | None, *, keep_serving: bool) -> None:
    import logging

    from sayso.greeting import greeting
    from sayso.server import require_free_port, serve_forever
    from sayso.setup import set_up
    from sayso.tour import journey

    if keep_serving:
        require_free_port()
    logging.getLogger("sayso.mail").setLevel(logging.WARNING)
    click.echo("Setting up a demo instance. The first run downloads two voices (127 MB).")
    set_up(say=click.echo)
    click.echo()
    journey.take_tour(click.echo)
    if out:
        click.echo(f"\nLeft in {out}: {', '.join(journey.leave_files(out))}. To check them there:")
        click.echo("  sayso verify bundle.zip --trust root.pem --key dispute.key")
        click.echo("  sayso audit verify log.jsonl --trust root.pem --since checkpoint")
    if keep_serving:
        serve_forever(greeting(journey.sign_in_paths()))


@click.command()
@click.argument("email")
def approve(email: str) -> None:
    """Let a person's new voice and passkeys count now, rather than after 72 hours."""
    person = person_with(email)
    from idp.voice.waiting import approve_as_operator

    approved = approve_as_operator(person, now=datetime.now(UTC))
    click.echo(f"Approved {approved} waiting factor{'' if approved == 1 else 's'} of {email}.")


@click.command()
@click.argument("email")
def refuse(email: str) -> None:
    """Remove a waiting voice or passkey that a thief added, and end the password and sessions."""
    person = person_with(email)
    from idp.voice.waiting import refuse_new_factors

    refuse_new_factors(person, by=None, now=datetime.now(UTC))
    click.echo(f"Secured the account. {email} is e-mailed a way to choose a new password.")


@click.command()
@click.argument("document", type=click.UUID)
@click.option("--key", type=click.File("rb"), required=True, help="The dispute key.")
def share(document: UUID, key: BinaryIO) -> None:
    """Let every party to a document open its recordings, by the dispute key. It is logged."""
    start_django()
    from voicesig.evidence.sharing import share_by_dispute_key
    from voicesig.requests.models import SigningRequest

    if not (request := SigningRequest.objects.filter(pk=document).first()):
        raise click.BadParameter(f"No document has the id {document}.")
    added = share_by_dispute_key(request, key.read(), now=datetime.now(UTC))
    click.echo(f"Every party's keys now open its recordings. New entries: {added}.")


def person_with(email: str) -> "Person":
    start_django()
    from idp.accounts.models import Person

    if person := Person.objects.filter(email=email.strip().lower()).first():
        return person
    raise click.BadParameter(f"No account has the address {email}.")


def django_command(name: str) -> click.Command:
    @click.command(
        name, hidden=True, add_help_option=False, context_settings={"ignore_unknown_options": True}
    )
    @click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
    def command(arguments: tuple[str, ...]) -> None:
        from django.core.management import execute_from_command_line

        start_django(verifier_too=True)
        execute_from_command_line(["sayso", name, *arguments])

    return command
