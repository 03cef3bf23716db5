"""The dispute key, which opens every recording and every sealed model."""

import codecs
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from joserfc.errors import JoseError
from joserfc.jwk import ECKey

from bca.protocol.evidence import key_id
from bca.protocol.signing import new_private_key
from common.errors import SaysoError
from common.secret_files import write_secret
from voicesig.evidence.models import DisputeKey

_MAX_FILE_BYTES = 4096


class NoDisputeKeyError(SaysoError):
    code = "no_dispute_key"
    status = 503


class DisputeKeyFileError(SaysoError):
    code = "bad_dispute_key_file"


def dispute_key_file() -> Path:
    folder: Path = settings.HOME_FOLDER
    return folder / "dispute.key"


def ensure_dispute_key(now: datetime) -> None:
    """Make the key once. Its private half goes to a file, which the server never reads."""
    if DisputeKey.objects.exists():
        return
    path = dispute_key_file()
    if not path.exists():  # A set-up that was cut short may have left it.
        write_secret(path, new_private_key())
    DisputeKey.objects.create(jwk=_public_half(path), created_at=now)


def replace_dispute_key(path: Path, *, now: datetime) -> DisputeKey:
    """Seal to a new key from now on. A key file in the home folder makes way, and is kept."""
    if path == dispute_key_file() and path.exists():
        path.rename(path.with_name(f"dispute-{key_id(_public_half(path))}.key"))
    try:
        write_secret(path, new_private_key())
    except FileExistsError:
        raise DisputeKeyFileError(f"{path} exists, and a key file is never overwritten.") from None
    except OSError as error:
        raise DisputeKeyFileError(f"{path} cannot be written: {error.strerror}.") from None
    newest = DisputeKey.objects.latest().created_at
    created_at = max(now, newest + timedelta.resolution)
    return DisputeKey.objects.create(jwk=_public_half(path), created_at=created_at)


def read_dispute_keys(paths: Iterable[Path]) -> dict[str, bytes]:
    """Return private keys by their ids. Each must be, or have been, this instance's."""
    known = set(map(key_id, DisputeKey.objects.values_list("jwk", flat=True)))
    found = {}
    for path in paths:
        kid = key_id(_public_half(path))
        if kid not in known:
            raise DisputeKeyFileError(f"{path} is not one of this instance's dispute keys.")
        found[kid] = _pem(path)
    return found


def dispute_files_at_home() -> list[Path]:
    """Those that hold a key which this instance still knows."""
    known = set(map(key_id, DisputeKey.objects.values_list("jwk", flat=True)))
    paths = sorted(settings.HOME_FOLDER.glob("dispute*.key"))
    return [path for path in paths if key_id(_public_half(path)) in known]


def dispute_jwk() -> dict[str, Any]:
    try:
        return dict(DisputeKey.objects.latest().jwk)
    except DisputeKey.DoesNotExist:
        raise NoDisputeKeyError("This instance has no dispute key. Run `sayso setup`.") from None


def _pem(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_MAX_FILE_BYTES).removeprefix(codecs.BOM_UTF8).strip()


def _public_half(path: Path) -> dict[str, Any]:
    with suppress(ValueError, TypeError, JoseError):
        if (key := ECKey.import_key(_pem(path))).is_private:
            return dict(key.as_dict(private=False))
    raise DisputeKeyFileError(f"{path} is not an unencrypted private key in PEM form.")
