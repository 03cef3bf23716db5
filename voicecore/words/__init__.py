"""Whether a recording holds the words that were asked for."""

from voicecore.words.check import WordsResult, WordTiming, check_words, load_words
from voicecore.words.statement.check import StatementResult, check_statement

__all__ = [
    "StatementResult",
    "WordTiming",
    "WordsResult",
    "check_statement",
    "check_words",
    "load_words",
]
