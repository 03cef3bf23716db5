"""Counts and lists, as the lab's messages word them."""

from collections.abc import Sequence

_SHOWN = 8


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(items: Sequence[str], *, joined_by: str = ", ") -> str:
    more = [f"and {len(items) - _SHOWN:,} more"] if len(items) > _SHOWN else []
    return joined_by.join([*items[:_SHOWN], *more])
