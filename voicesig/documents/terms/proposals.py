"""What is proposed, and the candidates that it is chosen from."""

from dataclasses import dataclass

from voicecore.statements import Term
from voicesig.documents.geometry import Box


@dataclass(frozen=True, slots=True)
class Proposal:
    term: Term
    box: Box | None  # Where it is seen. A title taken from the file's name has none.


@dataclass(frozen=True, slots=True)
class Value:
    """An amount, a date or a duration, by its place in a page's text."""

    start: int
    end: int
    written: str
    identity: str  # The same for two ways of writing one thing.


@dataclass(frozen=True, slots=True)
class Find:
    """A candidate, by its place in a page's text."""

    term: Term
    page: int
    start: int
    end: int
    weight: float  # Roughly: 10 for what defines the deal, 5 for what matters, 1 for boilerplate.
    identity: str
    purpose: str = ""  # The same for two names of one thing, such as a term and a lease period.
