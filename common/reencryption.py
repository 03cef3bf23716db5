"""Moving every encrypted column to the data key in use, a short transaction at a time."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.apps import apps
from django.db import models, transaction
from django.db.models.functions import Length, Substr

from common.encryption import EncryptedBytesField, UndecryptableError, current_header

BATCH_ROWS = 200
BATCH_BYTES = 8 * 2**20  # A larger value is a batch of its own.

_PAUSE_S = 0.03  # SQLite has no queue of writers: those who wait get in only if we stand back.


@dataclass(frozen=True, slots=True)
class Batch:
    column: str
    moved: int
    unreadable: int  # No key opens these, so they are left as they are.


def encrypted_columns() -> list[tuple[type[models.Model], str]]:
    return [
        (model, field.name)
        for model in apps.get_models()
        for field in model._meta.local_concrete_fields
        if isinstance(field, EncryptedBytesField)
    ]


def reencrypt_columns() -> Iterator[Batch]:
    """Each batch has committed when it is yielded, so stopping at any point loses nothing."""
    for model, column in encrypted_columns():
        for keys in _stale_batches(model, column):
            rows = model._base_manager
            with transaction.atomic():
                moved = [_move(rows.filter(pk=key), column) for key in keys]
            yield Batch(f"{model._meta.db_table}.{column}", moved.count(True), moved.count(False))
            let_others_write()


def let_others_write() -> None:
    time.sleep(_PAUSE_S)


def _stale_batches(model: type[models.Model], column: str) -> Iterator[list[Any]]:
    header = current_header()
    head = Substr(column, 1, len(header), output_field=models.BinaryField())
    stale = model._base_manager.alias(head=head).filter(**{f"{column}__isnull": False})
    sizes = stale.exclude(head=header).order_by("pk").values_list("pk", Length(column))
    page = list(sizes[:BATCH_ROWS])
    while page:
        yield from _by_size(page)
        page = list(sizes.filter(pk__gt=page[-1][0])[:BATCH_ROWS])


def _by_size(sizes: Iterable[tuple[Any, int]]) -> Iterator[list[Any]]:
    batch: list[Any] = []
    total = 0
    for key, size in sizes:
        if batch and total + size > BATCH_BYTES:
            yield batch
            batch, total = [], 0
        batch.append(key)
        total += size
    yield batch


def _move(row: models.QuerySet[Any], column: str) -> bool:
    """Read under the write lock, so that a change made since the row was listed is kept."""
    try:
        row.update(**{column: row.select_for_update().values_list(column, flat=True).first()})
    except UndecryptableError:
        return False
    return True
