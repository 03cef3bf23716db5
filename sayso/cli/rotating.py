"""What `sayso keys rotate` and `forget` do and say for each key. Django has been started."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

import click
from django.conf import settings
from django.db import transaction

from bca.pki.keyfiles import RootKeys
from common.reencryption import Batch
from common.scrubbing import overwrite_deleted_pages
from sayso.cli.refusals import Refusal
from sayso.rotation import data as data_key
from sayso.rotation import secret as secret_key
from sayso.rotation import verifier_key
from sayso.rotation.records import record

Step = TypeVar("Step")

_PROGRESS_EVERY_S = 2


def certified(name: str, root_keys: RootKeys) -> None:
    from bca.authority.inventory import describe
    from bca.authority.rotation import rotate
    from bca.pki.profiles import Role
    from bca.staff import OPERATOR

    now = datetime.now(UTC)
    role = Role(name.replace("-", "_"))
    entry = describe(rotate(role, by=OPERATOR, root_keys=root_keys, now=now), now)
    click.echo(f"The {entry.title.lower()} is now {entry.certificate.serial}.\n{entry.if_rotated}")


def oidc(*, at_once: bool) -> None:
    from idp.oidc.keys import PUBLISHED_AFTER, rotate_signing_key

    now = datetime.now(UTC)
    with transaction.atomic():
        key = rotate_signing_key(at_once=at_once, now=now)
        record("rotate", "oidc", key.kid, now=now)
    click.echo(
        f"Key {key.kid} is published, and signs ID tokens from {key.signs_from:%Y-%m-%d %H:%M} "
        f"UTC.\nThe former key stays published for {PUBLISHED_AFTER.days} days after that."
    )


def secret() -> None:
    from sayso.mail.mailbox import mailbox_token

    secret_key.rotate(datetime.now(UTC))
    click.echo(
        "The secret key is new. Nobody is signed out: the former one is accepted for "
        f"{secret_key.ACCEPTED_AFTER.days} days."
    )
    if settings.USES_MAILBOX:
        click.echo(f"The mailbox's link now ends in {mailbox_token()}.")


def data() -> None:
    if not data_key.begin_rotation(datetime.now(UTC)):
        click.echo("Finishing the rotation that was begun earlier.")
    _reencrypt(data_key.reencrypt())
    click.echo(
        "Everything is under the new data key. Back up instance.json now.\n"
        "It keeps the former key, for earlier backups, until `sayso keys forget data`."
    )


def verifier() -> None:
    if verifier_key.rotate(datetime.now(UTC)):
        click.echo("The verifier signs with a new key, which a new manifest names.")
    else:
        click.echo(
            "The verifier has a new key. The old one signs until a manifest names the new one: "
            "on a verifier alone, run `sayso verifier apply`."
        )


def dispute(out: Path | None, former_files: Sequence[Path]) -> None:
    from sayso.rotation.dispute import rotate
    from voicesig.evidence.dispute import dispute_files_at_home, dispute_key_file, read_dispute_keys
    from voicesig.evidence.rekeying import carry_over

    former = read_dispute_keys([*former_files, *dispute_files_at_home()])
    path = out or dispute_key_file()
    rotate(path, now=datetime.now(UTC))
    click.echo(f"The new dispute key is in {path}. Keep it off this machine: it has no copy.")
    if opened := list(_reporting(carry_over(former), lambda _: 1)):
        click.echo(f"It opens {opened.count(True):,} of {len(opened):,} earlier recordings.")
    click.echo("Keep the former key too: it alone opens bundles that were downloaded before now.")
    for kept in sorted(set(dispute_files_at_home()) - {path}):
        click.echo(f"A former key is in {kept}.")


def forget(name: str, dispute_files: Sequence[Path]) -> int:
    now = datetime.now(UTC)
    if name == "data":
        count = len(settings.DATA_KEYS) - 1
        _reencrypt(data_key.forget_former_keys(now))
        return count
    if name == "secret":
        return secret_key.forget_former_keys(now)
    if name == "oidc":
        return _forget_oidc(now)
    from sayso.rotation.dispute import forget_former_keys
    from voicesig.evidence.dispute import dispute_files_at_home, read_dispute_keys

    private_keys = read_dispute_keys([*dispute_files, *dispute_files_at_home()])
    return forget_former_keys(private_keys, now=now)


def scrub() -> None:
    if not overwrite_deleted_pages():
        raise Refusal(
            "That is done, but a long reader keeps the former key in the database's write-ahead "
            "log. It goes when the server next stops."
        )


@transaction.atomic
def _forget_oidc(now: datetime) -> int:
    from idp.oidc.keys import forget_keys_replaced_by

    forgotten = forget_keys_replaced_by(now)
    for kid in forgotten:
        record("forget", "oidc", kid, now=now)
    return len(forgotten)


def _reporting(steps: Iterable[Step], size: Callable[[Step], int]) -> Iterator[Step]:
    done, shown_at = 0, time.monotonic()
    for step in steps:
        done += size(step)
        if time.monotonic() - shown_at > _PROGRESS_EVERY_S:
            click.echo(f"{done:,} so far…", err=True)
            shown_at = time.monotonic()
        yield step


def _reencrypt(batches: Iterable[Batch]) -> None:
    moved, unreadable = 0, set()
    for batch in _reporting(batches, lambda batch: batch.moved):
        moved += batch.moved
        if batch.unreadable:
            unreadable.add(batch.column)
    click.echo(f"Values re-encrypted: {moved:,}.")
    if unreadable:
        raise Refusal(
            f"Some values were left, as no key opens them: in {', '.join(sorted(unreadable))}."
        )
