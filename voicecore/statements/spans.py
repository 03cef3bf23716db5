"""The pieces that a phrase is cut into."""

from dataclasses import dataclass
from enum import Enum, auto

from voicecore.statements.patterns import plain_reading


class Figure(Enum):
    NUMBER = auto()
    MONEY = auto()
    PERCENTAGE = auto()
    DATE = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Span:
    display: str
    spoken: str
    pattern: str  # Every right reading. Empty for spaces and punctuation.
    figure: Figure | None = None


def figure_span(figure: Figure | None, display: str, pattern: str) -> Span:
    # In a pattern "s." is the name of a letter, which a synthesiser would take for a full stop.
    words = [w[0].upper() if w.endswith(".") else w for w in plain_reading(pattern).split()]
    return Span(display=display, spoken=" ".join(words), pattern=pattern, figure=figure)


def spelled(letters: str) -> str:
    return " ".join(f"{letter}." for letter in letters.lower())
