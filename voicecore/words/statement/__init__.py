"""The strict check of a statement, in which single words matter."""
