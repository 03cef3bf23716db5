"""Runs systems on a corpus under conditions. `voicelab.analysis` makes figures of the result."""

from voicelab.evaluation.running import evaluate
from voicelab.evaluation.stages import Progress

__all__ = ["Progress", "evaluate"]
