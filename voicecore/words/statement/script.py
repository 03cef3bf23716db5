"""A statement as the check sees it: every right reading of each phrase, and their sounds."""

from dataclasses import dataclass
from functools import lru_cache

from voicecore.errors import BadStatementError, BadTermError
from voicecore.statements import Role, Statement
from voicecore.statements.patterns import Lattice
from voicecore.statements.scanning import scan
from voicecore.statements.spans import Figure
from voicecore.words.lexicon import Phones, pronounce

# Each is several times what a statement of 30 s holds. They bound the search's time and memory.
_MAX_CHARACTERS = 2_000
_MAX_PHONES = 4_000

# What the dictionary lacks: units of money, and common ways to say words that are judged singly.
_MORE_SOUNDS = {
    "reais": ("R EY AY S", "R IY AY Z", "HH EY AY S"),
    "real": ("R EY AA L",),
    "riyal": ("R IY Y AA L",),
    "dirham": ("D IH R HH AE M", "D ER AH M"),
    "dirhams": ("D IH R HH AE M Z",),
    "centavo": ("S EH N T AA V OW",),
    "centimes": ("S AA N T IY M Z",),
    "rupiah": ("R UW P IY AH",),
    "naira": ("N AY R AH",),
    "euros": ("Y UH R OW Z",),
    "z.": ("Z EH D",),
    "and": ("AH N",),
    "forty": ("F AO R D IY",),
    "eighty": ("EY D IY",),
    "ninety": ("N AY N D IY",),
    "seventy": ("S EH V AH N D IY",),
    "twentieth": ("T W EH N IY AH TH",),
    "twelfth": ("T W EH L TH",),
}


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


@lru_cache(maxsize=4_096)
def sounds_of(word: str) -> tuple[Phones, ...]:
    """Return the word's pronunciations, which are none if it is outside the dictionary."""
    more = (tuple(phones.split()) for phones in _MORE_SOUNDS.get(word, ()))
    return tuple(dict.fromkeys([*pronounce(word), *more]))
