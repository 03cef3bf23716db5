"""What a signer reads aloud. Loads no speech library."""

from voicecore.errors import BadStatementError, BadTermError, StatementTooLongError
from voicecore.statements.models import Kind, Phrase, Role, Statement, Term
from voicecore.statements.pace import MAX_READING_SECONDS, MAX_STATEMENT_SECONDS

__all__ = [
    "MAX_READING_SECONDS",
    "MAX_STATEMENT_SECONDS",
    "BadStatementError",
    "BadTermError",
    "Kind",
    "Phrase",
    "Role",
    "Statement",
    "StatementTooLongError",
    "Term",
]
