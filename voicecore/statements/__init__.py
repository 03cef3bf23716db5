"""What a signer reads aloud. Loads no speech library."""

from voicecore.errors import BadStatementError, BadTermError, StatementTooLongError
from voicecore.statements.composing import (
    MAX_LABEL_CHARACTERS,
    MAX_TERM_CHARACTERS,
    check_term,
    compose,
    plain_statement,
)
from voicecore.statements.fresh import FreshStatements, StatementSource, has_fresh_words
from voicecore.statements.models import Kind, Phrase, Role, Statement, Term
from voicecore.statements.pace import MAX_READING_SECONDS, MAX_STATEMENT_SECONDS

__all__ = [
    "MAX_LABEL_CHARACTERS",
    "MAX_READING_SECONDS",
    "MAX_STATEMENT_SECONDS",
    "MAX_TERM_CHARACTERS",
    "BadStatementError",
    "BadTermError",
    "FreshStatements",
    "Kind",
    "Phrase",
    "Role",
    "Statement",
    "StatementSource",
    "StatementTooLongError",
    "Term",
    "check_term",
    "compose",
    "has_fresh_words",
    "plain_statement",
]
