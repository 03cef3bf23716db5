"""Authenticator apps' secrets and recovery codes, which allauth keeps encrypted inside JSON."""

import base64
from collections.abc import Iterator

from allauth.mfa.models import Authenticator
from allauth.mfa.utils import decrypt, encrypt
from django.db import transaction

from common.encryption import UndecryptableError, current_header
from common.reencryption import BATCH_ROWS, Batch, let_others_write

_SECRET_OF = {Authenticator.Type.TOTP: "secret", Authenticator.Type.RECOVERY_CODES: "seed"}


def reencrypt_factors() -> Iterator[Batch]:
    rows, last = Authenticator.objects.filter(type__in=_SECRET_OF).order_by("pk"), 0
    while True:
        with transaction.atomic():
            page = list(rows.select_for_update().filter(pk__gt=last)[:BATCH_ROWS])
            moved = [_move(factor) for factor in page if _is_stale(factor)]
        if not page:
            return
        last = page[-1].pk
        yield Batch(f"{Authenticator._meta.db_table}.data", moved.count(True), moved.count(False))
        let_others_write()


def _is_stale(factor: Authenticator) -> bool:
    return not base64.b64decode(factor.data[_SECRET_OF[factor.type]]).startswith(current_header())


def _move(factor: Authenticator) -> bool:
    name = _SECRET_OF[factor.type]
    try:
        factor.data[name] = encrypt(decrypt(factor.data[name]))
    except UndecryptableError:
        return False
    factor.save(update_fields=["data"])
    return True
