"""The root key's file at the command line: its passphrase, and the commands that move it."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from sayso.cli.refusals import Refusal
from sayso.cli.upgraded import start_upgraded
from sayso.home import home_folder

if TYPE_CHECKING:
    from bca.pki.keyfiles import RootKeys

Command = TypeVar("Command", bound=Callable[..., None])

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

_MAX_PASSPHRASE_LENGTH = 1000  # OpenSSL reads no more.
_passphrase_option = click.option(
    "--passphrase-file",
    type=EXISTING_FILE,
    help="Its first line is the root key's passphrase. Otherwise you are asked.",
)


def options(command: Command) -> Command:
    root_option = click.option(
        "--root-key", "root_file", type=EXISTING_FILE, help="The root key, if it is offline."
    )
    return root_option(_passphrase_option(command))


def read(root_file: Path | None, passphrase_file: Path | None) -> "RootKeys":
    from bca.authority.offline import open_root_file

    return open_root_file(root_file, _passphrase(passphrase_file)) if root_file else ()


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path, resolve_path=True))
@_passphrase_option
def offline(file: Path, passphrase_file: Path | None) -> None:
    """Move the root key out of the database, into FILE under a passphrase."""
    start_upgraded()
    from bca.authority.offline import root_is_offline, take_offline
    from sayso.cli.rotating import scrub

    if root_is_offline():
        scrub()  # An earlier run may have been cut short.
        raise Refusal("The root is already offline.")
    _require_outside_home(file)
    take_offline(file, _passphrase(passphrase_file, is_new=True), now=datetime.now(UTC))
    click.echo(
        f"The root key is in {file}, which was read back and opens. It has left the database.\n"
        "Keep two copies off this machine, and the passphrase apart: neither can be made again.\n"
        "Earlier backups still hold the key, and a running server's memory does until it restarts."
    )
    scrub()


@click.command()
@click.option("--root-key", "root_file", type=EXISTING_FILE, required=True)
@_passphrase_option
def online(root_file: Path, passphrase_file: Path | None) -> None:
    """Put the root key back in the database."""
    start_upgraded()
    from bca.authority.offline import bring_online

    bring_online(read(root_file, passphrase_file), now=datetime.now(UTC))
    click.echo("The root key is in the database again, encrypted.")


def rotate(
    root_file: Path | None, passphrase_file: Path | None, *, out: Path | None, old_root_lost: bool
) -> None:
    from django.conf import settings

    from bca.authority.issuance import as_issuer, newest
    from bca.authority.offline import root_is_offline, rotate_offline_root
    from bca.authority.rotation import rotate_root
    from bca.pki.profiles import Role
    from bca.staff import OPERATOR

    if not root_is_offline():
        if out or old_root_lost:
            raise Refusal("The root is online. Rotate it as it is, then run `sayso keys offline`.")
        root = rotate_root(by=OPERATOR, now=datetime.now(UTC))
    elif not out or not (root_file or old_root_lost):
        raise Refusal(
            "The root is offline. Give its file with --root-key, and a new file with --out."
        )
    else:
        _require_outside_home(out)
        former = read(root_file, passphrase_file)
        if not old_root_lost:
            as_issuer(newest(Role.ROOT), former)
        passphrase = _passphrase(passphrase_file, is_new=True)
        root = rotate_offline_root(out, passphrase, root_keys=former, now=datetime.now(UTC))
        click.echo(f"The new root key is in {out}{', with the former ones' if former else ''}.")
    cross = newest(Role.ISSUING).cross
    click.echo(
        f"The root is now {root.serial}, and every key under it is new.\n"
        f"Hand out {settings.PUBLIC_URL}/bca/root.pem, which lists every root.\n"
        "  Whoever checks documents needs it for any that are finished from now on.\n"
        "  Auditors and remote verifiers (`sayso verifier setup --trust root.pem`) need it "
        + (f"by {cross.expires_at:%Y-%m-%d}." if cross else "now.")
    )


def _require_outside_home(file: Path) -> None:
    if file.is_relative_to(home_folder()):
        raise Refusal("Choose a file outside the home folder, which goes into every backup.")


def _passphrase(file: Path | None, *, is_new: bool = False) -> str:
    if file is None:
        question = "A passphrase for the new file" if is_new else "The root key's passphrase"
        return str(click.prompt(question, hide_input=True, confirmation_prompt=is_new, err=True))
    try:
        with file.open(encoding="utf-8-sig") as opened:
            passphrase = opened.readline(_MAX_PASSPHRASE_LENGTH + 1).rstrip("\n")
    except UnicodeDecodeError:
        raise Refusal(f"{file} is not text in UTF-8.") from None
    if len(passphrase) > _MAX_PASSPHRASE_LENGTH:
        raise Refusal(f"A passphrase has {_MAX_PASSPHRASE_LENGTH:,} characters at most.")
    return passphrase
