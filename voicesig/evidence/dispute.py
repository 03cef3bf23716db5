"""The dispute key, which opens every recording and every sealed model."""

import os
from datetime import datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from joserfc.jwk import ECKey

from bca.protocol.signing import new_private_key
from common.errors import SaysoError
from voicesig.evidence.models import DisputeKey


class NoDisputeKeyError(SaysoError):
    code = "no_dispute_key"
    status = 503


def dispute_key_file() -> Path:
    folder: Path = settings.HOME_FOLDER
    return folder / "dispute.key"


def ensure_dispute_key(now: datetime) -> None:
    """Make the key once. Its private half goes to a file, which the server never reads."""
    if DisputeKey.objects.exists():
        return
    path = dispute_key_file()
    if not path.exists():  # A set-up that was cut short may have left it.
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(new_private_key())
            file.flush()
            os.fsync(file.fileno())
    jwk = ECKey.import_key(path.read_bytes()).as_dict(private=False)
    DisputeKey.objects.create(jwk=jwk, created_at=now)


def dispute_jwk() -> dict[str, Any]:
    try:
        return dict(DisputeKey.objects.latest().jwk)
    except DisputeKey.DoesNotExist:
        raise NoDisputeKeyError("This instance has no dispute key. Run `sayso setup`.") from None
