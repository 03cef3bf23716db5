"""How each app says what it holds about a person, since this package cannot import those above."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Model

from idp.accounts.models import Person

File = tuple[str, object]  # A path in the download, and bytes or something to write as JSON.


@dataclass(frozen=True, slots=True)
class Panel:
    """A section of the page of certificates and devices."""

    template: str
    context: Mapping[str, object]


@dataclass(frozen=True, slots=True, kw_only=True)
class Holding:
    models: tuple[type[Model], ...]  # The tables that `export` and `erase` answer for.
    export: Callable[[Person, datetime], Iterable[File]]
    # In the transaction that deletes the account. It may refuse, with a `SaysoError`.
    erase: Callable[[Person, datetime], None]
    # In the transaction that freezes the voice: end whatever lets a thief act without signing in.
    lock_out: Callable[[Person], None] | None = None
    panel: Callable[[Person, datetime], Panel] | None = None


_holdings: list[Holding] = []


def register(holding: Holding) -> None:
    _holdings.append(holding)


def holdings() -> list[Holding]:
    """Return them in the order of the installed apps, so each comes after those it builds on."""
    return list(_holdings)
