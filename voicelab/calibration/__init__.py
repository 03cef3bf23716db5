"""Fits an engine's back ends and threshold, and measures them on other speakers."""

from voicelab.calibration.calibrating import calibrate
from voicelab.calibration.cards import Calibration, write_calibration
from voicelab.calibration.speakers import EmbedderSource

__all__ = ["Calibration", "EmbedderSource", "calibrate", "write_calibration"]
