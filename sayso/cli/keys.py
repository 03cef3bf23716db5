"""`sayso keys`: listing, rotating and revoking keys, and keeping the root offline."""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import click

from sayso.cli import root_key
from sayso.cli.upgraded import start_upgraded

_AUTHORITY = (
    "root",
    "issuing",
    "timestamper",
    "manifest-signer",
    "audit-seal",
    "log-signer",
    "consumer",
)
_ON_A_VERIFIER = ("data", "verifier")
_NAMES = (*_AUTHORITY, "oidc", "dispute", "secret", *_ON_A_VERIFIER)
_REASONS = {
    "compromised": "keyCompromise",
    "superseded": "superseded",
    "retired": "cessationOfOperation",
    "affiliation-changed": "affiliationChanged",
}
# Whoever gives an option that means nothing for a key expects something that will not happen.
_OPTION_IS_FOR = {
    "root_file": _AUTHORITY,
    "out": ("root", "dispute"),
    "old_root_lost": ("root",),
    "at_once": ("oidc",),
    "dispute_files": ("dispute",),
}
_TIMES = (
    "%Y-%m-%d",
    "%Y-%m-%dT%H:%M",
    "%Y-%m-%dT%H:%M:%S",
    "%Y-%m-%dT%H:%M:%S%z",
    "%Y-%m-%d %H:%M",
)

_new_file = click.Path(dir_okay=False, path_type=Path, resolve_path=True)
_dispute_option = click.option(
    "--dispute-key",
    "dispute_files",
    type=root_key.EXISTING_FILE,
    multiple=True,
    help="A former dispute key, whose recordings the new key is then to open too.",
)


@click.group()
def keys() -> None:
    """List, rotate and revoke keys, and keep the root offline."""


@keys.command("list")
@click.option("--all", "with_former", is_flag=True, help="Also the authority's former keys.")
@click.option("--json", "as_json", is_flag=True, help="A line of JSON for each key.")
def list_keys(with_former: bool, as_json: bool) -> None:
    """Show every key, its state, and what needs attention."""
    start_upgraded(verifier_too=True)
    from sayso.rotation.listing import all_keys
    from sayso.rotation.records import is_whole_instance

    now = datetime.now(UTC)
    found = list(all_keys(now, with_former_certificates=with_former))
    if not as_json:
        click.echo(f"{'NAME':<17}{'STATE':<15}{'SINCE':<12}{'UNTIL':<12}ID")
    for key in found:
        since, until = (f"{at:%Y-%m-%d}" if at else "-" for at in (key.since, key.until))
        row = f"{key.name:<17}{key.state:<15}{since:<12}{until:<12}{key.id}"
        click.echo(json.dumps(asdict(key), default=datetime.isoformat) if as_json else row)
    if any(key.state == "re-encrypting" for key in found):
        click.echo("If that has stopped, `sayso keys rotate data` finishes it.", err=True)
    if is_whole_instance():
        from bca.authority.inventory import warnings

        for warning in warnings(now):
            click.echo(warning, err=True)


@keys.command()
@click.argument("name", type=click.Choice(_NAMES), metavar="NAME")
@root_key.options
@click.option("--out", type=_new_file, help="Where a new offline root or dispute key goes.")
@click.option("--old-root-lost", is_flag=True, help="Replace an offline root without its key.")
@click.option("--now", "at_once", is_flag=True, help="Sign with a new OIDC key at once.")
@_dispute_option
def rotate(
    name: str,
    root_file: Path | None,
    passphrase_file: Path | None,
    out: Path | None,
    old_root_lost: bool,
    at_once: bool,
    dispute_files: tuple[Path, ...],
) -> None:
    """Replace a key. Nothing is lost, and the server may keep running.

    NAME is root, issuing, timestamper, manifest-signer, audit-seal, log-signer, consumer, oidc,
    dispute, secret, data or verifier.
    """
    _start_for(name)
    from sayso.cli import rotating

    match name:
        case "root":
            root_key.rotate(root_file, passphrase_file, out=out, old_root_lost=old_root_lost)
        case "oidc":
            rotating.oidc(at_once=at_once)
        case "dispute":
            rotating.dispute(out, dispute_files)
        case "secret":
            rotating.secret()
        case "data":
            rotating.data()
        case "verifier":
            rotating.verifier()
        case _:
            rotating.certified(name, root_key.read(root_file, passphrase_file))
    rotating.scrub()


@keys.command()
@click.argument("name", type=click.Choice(("oidc", "dispute", "secret", "data")))
@_dispute_option
def forget(name: str, dispute_files: tuple[Path, ...]) -> None:
    """Stop accepting the keys that a rotation replaced, as after a theft."""
    _start_for(name)
    from sayso.cli import rotating

    count = rotating.forget(name, dispute_files)
    click.echo(f"Former {name} keys forgotten: {count}." if count else "It has no former key.")
    rotating.scrub()


@keys.command()
@click.argument("serial")
@click.option("--reason", type=click.Choice(tuple(_REASONS)), required=True)
@click.option(
    "--since",
    type=click.DateTime(_TIMES),
    metavar="TIME",
    help="When it was stolen, like 2026-12-01 or 2026-12-01T14:30 (UTC). Voids what came after.",
)
@root_key.options
@click.option("--yes", is_flag=True, help="Do not ask first.")
def revoke(
    serial: str,
    reason: str,
    since: datetime | None,
    root_file: Path | None,
    passphrase_file: Path | None,
    yes: bool,
) -> None:
    """Revoke a certificate for good. A key that is in use is replaced."""
    start_upgraded()
    from cryptography.x509 import ReasonFlags

    from bca.authority.inventory import describe
    from bca.authority.revocation import find_certificate, revoke_as
    from bca.staff import OPERATOR

    certificate = find_certificate(serial)
    entry = describe(certificate, datetime.now(UTC))
    click.echo(f"{entry.title} {certificate.serial} ({entry.state}).\n{entry.if_revoked}")
    if not yes:
        click.confirm("Revoke it for good?", abort=True)
    revoke_as(
        OPERATOR,
        certificate,
        ReasonFlags(_REASONS[reason]),
        since=since and since.replace(tzinfo=since.tzinfo or UTC),
        root_keys=root_key.read(root_file, passphrase_file),
        now=datetime.now(UTC),
    )
    click.echo("Revoked.")


keys.add_command(root_key.offline)
keys.add_command(root_key.online)


def _start_for(name: str) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        meant_for = _OPTION_IS_FOR.get(option.name or "", _NAMES)
        if context.params[option.name or ""] and name not in meant_for:
            raise click.UsageError(f"{option.opts[0]} does not apply to the {name} key.")
    start_upgraded(verifier_too=name in _ON_A_VERIFIER)
