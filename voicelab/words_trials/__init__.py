"""Measures the words check, on a corpus with transcripts or on our prompts read by Piper."""
