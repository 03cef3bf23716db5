"""What people are asked to read. Pure Python, so a web process can import it."""

from voicecore.prompts.grammar import GrammarPrompts
from voicecore.prompts.source import PromptSource

__all__ = ["GrammarPrompts", "PromptSource"]
