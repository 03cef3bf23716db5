"""Testing a running service from outside, through the protocol alone."""

from bca.inspection.inspecting import inspect
from bca.inspection.observing import observe
from bca.inspection.reports import Check, Report

__all__ = ["Check", "Report", "inspect", "observe"]
