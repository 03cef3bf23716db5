"""Runs the speech engine in worker processes, so that checks use every core."""
