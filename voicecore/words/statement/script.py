"""A statement as the check sees it: every right reading of each phrase, and their sounds."""

from dataclasses import dataclass

from voicecore.errors import BadStatementError, BadTermError
from voicecore.statements import Role, Statement
from voicecore.statements.patterns import Lattice
from voicecore.statements.scanning import scan
from voicecore.statements.spans import Figure
from voicecore.words.statement.sounds import sounds_of

# Each is several times what a statement of 30 s holds. They bound the search's time and memory.
_MAX_CHARACTERS = 2_000
_MAX_PHONES = 4_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    """One phrase."""

    role: Role
    lattice: Lattice
    figures: tuple[Figure | None, ...]  # For each part of the lattice.


def script_of(statement: Statement) -> list[Line]:
    if len(statement.display) > _MAX_CHARACTERS:
        raise BadStatementError("The statement is too long to check.")
    lines = []
    for phrase in statement.phrases:
        try:
            spans = scan(phrase.display, phrase.role)
        except BadTermError as error:
            raise BadStatementError(f"The statement cannot be checked. {error}") from error
        lattice = Lattice(span.pattern for span in spans)
        if not lattice.nodes:
            raise BadStatementError("A phrase of the statement has no words.")
        figures = tuple(span.figure for span in spans)
        lines.append(Line(role=phrase.role, lattice=lattice, figures=figures))
    sounds = [sounds_of(node.word) for line in lines for node in line.lattice.nodes]
    if not any(sounds):
        raise BadStatementError("The statement has no English words that can be checked.")
    if sum(sum(map(len, word)) or 2 for word in sounds) > _MAX_PHONES:
        raise BadStatementError("The statement is too long to check.")
    return lines
