"""The base of every refusal that Sayso explains to its caller."""

from typing import ClassVar


class SaysoError(Exception):
    """A refusal with a stable code. Its message is safe to show to whoever caused it."""

    code: ClassVar[str]  # Clients and log records rely on it: never rename or reuse one.
    status: ClassVar[int] = 400  # The HTTP status, where the caller came by HTTP.
