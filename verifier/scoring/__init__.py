"""Runs the speech engine in worker processes, because the words check holds the GIL."""
