"""Measures the check of statements, on a corpus with transcripts or on contracts read by Piper."""
