"""The append-only log of every biometric use, consent change, certificate and staff action."""
