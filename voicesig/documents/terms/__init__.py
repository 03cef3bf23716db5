"""Proposes a contract's key terms from its text. The sender has the last word on each."""
