"""Leaving a trace of each rotation, on a whole instance and on a verifier alone."""

import logging
from datetime import datetime

from django.apps import apps

logger = logging.getLogger(__name__)


def is_whole_instance() -> bool:
    return apps.is_installed("bca")


def record(action: str, name: str, key_id: str, *, now: datetime) -> None:
    """Call it in a transaction. A verifier alone has no log but its own output."""
    if is_whole_instance():
        from bca.staff import OPERATOR

        OPERATOR.log(f"key.{action}", key=name, key_id=key_id, now=now)
    else:
        logger.info("key.%s %s %s", action, name, key_id)
