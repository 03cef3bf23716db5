"""Shows an evaluation: as a page, a plot, a table for the terminal or a file of scores."""

from voicelab.report.det import det_svg
from voicelab.report.page import write_html
from voicelab.report.scores import write_scores
from voicelab.report.text import as_text

__all__ = ["as_text", "det_svg", "write_html", "write_scores"]
