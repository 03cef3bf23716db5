"""A recording, and the statements that it is checked against."""

from dataclasses import dataclass

from voicecore.statements import Statement

RIGHT = "right reading"


@dataclass(frozen=True, slots=True)
class Case:
    kind: str  # RIGHT, or what the reader seems to have done wrong.
    statement: Statement
    phrase: int | None = None  # The one that was misread.
