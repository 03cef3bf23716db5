"""The engine that ships in the package: several small descriptions of a voice, joined."""

from voicecore.engines.builtin.embedder import PARAMETERS_FILE, BuiltinEmbedder

__all__ = ["PARAMETERS_FILE", "BuiltinEmbedder"]
