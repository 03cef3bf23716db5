"""Testing a running service from outside, through the protocol alone."""

from bca.inspection.inspecting import inspect, measure
from bca.inspection.measurements import Measurement, Plan
from bca.inspection.observing import observe
from bca.inspection.reports import Check, Report

__all__ = ["Check", "Measurement", "Plan", "Report", "inspect", "measure", "observe"]
