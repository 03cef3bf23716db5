"""Rewrites a PDF so that it signs, and so that what it shows cannot change. Runs in a worker."""
