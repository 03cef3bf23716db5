"""Turns an evaluation's trials into figures, with intervals by speaker."""

from voicelab.analysis.figures import Estimate, Rate, Result, Summary
from voicelab.analysis.summarising import decision_rates, summarise

__all__ = ["Estimate", "Rate", "Result", "Summary", "decision_rates", "summarise"]
