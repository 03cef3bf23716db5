"""The speaker engines: each turns speech into embeddings, and pairs of those into scores."""

from voicecore.engines.interfaces import Engine
from voicecore.engines.loading import load_engine

__all__ = ["Engine", "load_engine"]
