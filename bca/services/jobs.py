"""Importing these registers their jobs and chores."""

from bca.services import applications, delivery, expiry, inspections, monitoring

__all__ = ["applications", "delivery", "expiry", "inspections", "monitoring"]
