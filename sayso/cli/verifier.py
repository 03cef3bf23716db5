"""The commands of a provider who runs a verifier alone."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from sayso.address import ConfigurationError, public_address
from sayso.alone.home import ensure_verifier_home, is_verifier_home
from sayso.cli.instance import port_option, start_django
from sayso.home import home_folder
from voicecore.cards import ENGINE_NAMES

if TYPE_CHECKING:
    from verifier.models import Identity


@click.group()
def verifier() -> None:
    """Run a voice verifier alone, for an authority elsewhere to certify."""


@verifier.command()
@click.option(
    "--trust",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="ROOT.pem",
    help="The authority's roots. They replace any earlier ones.",
)
@click.option(
    "--engine",
    type=click.Choice(ENGINE_NAMES),
    help="After a change, people must enrol again.  [default: neural]",
)
@click.option("--name", help="What people see when they are asked to consent.")
@click.option("--provider", help="Who answers for it.")
@port_option
@click.option("--change-host", is_flag=True, help="Move to SAYSO_URL's host.")
def setup(
    trust: tuple[Path, ...],
    engine: str | None,
    name: str | None,
    provider: str | None,
    port: int | None,
    change_host: bool,
) -> None:
    """Make SAYSO_HOME a verifier alone, or change one. What is left out stays as it is."""
    from sayso.alone.roots import read_roots

    if not is_verifier_home() and not (trust and name and provider):
        raise click.UsageError("A new verifier needs --trust, --name and --provider.")
    roots = read_roots(trust) if trust else None
    ensure_verifier_home(change_host=change_host)
    start_django(port, verifier_too=True)
    from sayso.alone.setup import set_up

    relocate = bool(port) or change_host or not public_address().is_local
    _show(set_up(roots=roots, engine=engine, name=name, provider=provider, relocate=relocate))
    click.echo(f"The verifier in {home_folder()} is ready. Start it with `sayso serve`.")


@verifier.command()
def status() -> None:
    """Show who this verifier is, whom it trusts and whether it is certified."""
    _show(_identity())


@verifier.command()
@click.option("--to", "authority", metavar="URL", help="Post it to this authority.")
@click.option("-o", "--out", type=click.File("w", atomic=True), help="Write it to this file.")
def apply(authority: str | None, out: TextIO | None) -> None:
    """Apply for a manifest, or for its renewal. With no option, print the application.

    Keep `sayso serve` running, as the authority inspects the verifier from outside.
    """
    location = _identity().location
    from sayso.alone.applying import post_application
    from verifier import certification

    token = certification.apply(now=datetime.now(UTC))
    if out or not authority:
        click.echo(token, file=out)
    if authority:
        url = post_application(token, authority)
        click.echo(f"Applied for {location}. An officer now has it inspected, and decides.")
        click.echo(f"Follow it at {url}")


@verifier.command()
@click.argument("manifest", type=click.File(encoding="utf-8-sig", errors="replace"))
def install(manifest: TextIO) -> None:
    """Take a manifest from a file. The authority normally delivers it by itself."""
    _identity()
    from bca.protocol.manifest import MAX_MANIFEST_BYTES
    from verifier.certification import install_manifest

    install_manifest("".join(manifest.read(MAX_MANIFEST_BYTES).split()), now=datetime.now(UTC))
    _show(_identity())


@verifier.command()
def rotate_key() -> None:
    """Make a new signing key. The old one signs until a manifest names the new one."""
    _identity()
    from verifier import keys

    _show(keys.rotate_key())


def _identity() -> "Identity":
    if is_verifier_home():
        start_django(verifier_too=True)
        from sayso.alone.setup import existing_identity

        if identity := existing_identity():
            return identity
    raise ConfigurationError(
        f"There is no verifier alone in {home_folder()}. Run `sayso verifier setup`, or set "
        "SAYSO_HOME."
    )


def _show(identity: "Identity") -> None:
    from sayso.alone.setup import summary

    click.echo(summary(identity, now=datetime.now(UTC)))
