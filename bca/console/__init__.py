"""The auditor's console."""
