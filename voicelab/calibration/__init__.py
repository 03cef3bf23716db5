"""Fits an engine's back ends and thresholds, and measures them on other speakers."""
