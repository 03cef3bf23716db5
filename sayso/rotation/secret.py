"""Django's secret key, which signs sessions and mailed links. A running server follows it."""

import hashlib
import time
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.signals import request_started
from django.db import transaction

from common.outbox import chore
from sayso.instance import Instance, change_instance, current_instance, new_secret_key
from sayso.rotation.records import record

NAME = "secret"
ACCEPTED_AFTER = timedelta(days=15)  # Longer than any session or mailed link lasts.


def key_id(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:8]


def still_accepted(instance: Instance) -> dict[str, int]:
    return {key: end for key, end in instance.former_secret_keys.items() if time.time() < end}


@transaction.atomic
def rotate(now: datetime) -> None:
    def with_new_key(instance: Instance) -> Instance:
        end = int((now + ACCEPTED_AFTER).timestamp())
        return replace(
            instance,
            secret_key=new_secret_key(),
            former_secret_keys={instance.secret_key: end, **still_accepted(instance)},
            rotated_at={**instance.rotated_at, NAME: int(now.timestamp())},
        )

    record("rotate", NAME, key_id(change_instance(with_new_key).secret_key), now=now)
    follow_instance_file()


@transaction.atomic
def forget_former_keys(now: datetime) -> int:
    former = _instance().former_secret_keys
    for key in former:
        record("forget", NAME, key_id(key), now=now)
    change_instance(lambda instance: replace(instance, former_secret_keys={}))
    follow_instance_file()
    return len(former)


def follow_instance_file(*_: Any, **__: Any) -> None:
    instance = _instance()
    # In this order, no other thread sees a moment in which the former key counts for nothing.
    settings.SECRET_KEY_FALLBACKS = list(still_accepted(instance))
    settings.SECRET_KEY = instance.secret_key


def _instance() -> Instance:
    return current_instance(settings.HOME_FOLDER / "instance.json")


request_started.connect(follow_instance_file)
chore(follow_instance_file)  # For links that chores mail while no request comes.
