"""The data key, under which the database holds everything secret."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from django.db import transaction

from common.encryption import data_key_id
from common.errors import SaysoError
from common.reencryption import Batch, reencrypt_columns
from sayso.instance import Instance, change_instance, current_instance, instance_file, new_data_key
from sayso.rotation.records import is_whole_instance, record

NAME = "data"
# A server may have encrypted a value just before the rotation, and still be waiting to write it.
SETTLING_S = 60


class TooSoonError(SaysoError):
    code = "too_soon"


def key_id(key: str) -> str:
    return data_key_id(bytes.fromhex(key)).hex()


def begin_rotation(now: datetime) -> bool:
    """Put a new key in use. Return False if an earlier rotation has to be finished instead."""

    def with_new_key(instance: Instance) -> Instance:
        return replace(
            instance,
            data_keys=[new_data_key(), *instance.data_keys],
            reencrypting=True,
            rotated_at={**instance.rotated_at, NAME: int(now.timestamp())},
        )

    with transaction.atomic():
        if current_instance(instance_file()).reencrypting:
            return False
        record("rotate", NAME, key_id(change_instance(with_new_key).data_keys[0]), now=now)
    return True


def reencrypt() -> Iterator[Batch]:
    key = current_instance(instance_file()).data_keys[0]
    yield from reencrypt_columns()
    if is_whole_instance():
        from sayso.rotation.factors import reencrypt_factors

        yield from reencrypt_factors()
    change_instance(
        lambda each: replace(each, reencrypting=False) if each.data_keys[0] == key else each
    )


def forget_former_keys(now: datetime) -> Iterator[Batch]:
    """Move whatever is still under a former key, and only then drop those keys."""
    before = current_instance(instance_file())
    if not (former := before.data_keys[1:]):
        return
    if (left := before.rotated_at.get(NAME, 0) + SETTLING_S - int(now.timestamp())) > 0:
        raise TooSoonError(f"A server may still be writing under it. Try again in {left} seconds.")
    yield from reencrypt()

    def without_former(instance: Instance) -> Instance:
        if instance.data_keys[0] != before.data_keys[0]:
            raise TooSoonError("The data key has just been rotated again. Try again in a minute.")
        return replace(instance, data_keys=instance.data_keys[:1])

    with transaction.atomic():
        for key in former:
            record("forget", NAME, key_id(key), now=now)
        change_instance(without_former)
