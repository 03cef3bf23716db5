"""Riding out a verifier that is busy or restarting."""

import time
from collections.abc import Callable
from typing import TypeVar

from bca.protocol.errors import ServiceUnreachableError

PATIENCE_S = 120
FIRST_PAUSE_S = 0.5
LONGEST_PAUSE_S = 8

T = TypeVar("T")


def patiently(exchange: Callable[[], T]) -> T:
    """Repeat a whole exchange, and never skip it: a verifier must not choose its trials."""
    deadline, pause_s = time.monotonic() + PATIENCE_S, FIRST_PAUSE_S
    while True:
        try:
            return exchange()
        except ServiceUnreachableError:
            if time.monotonic() + pause_s > deadline:
                raise
        time.sleep(pause_s)
        pause_s = min(2 * pause_s, LONGEST_PAUSE_S)
