"""What every part shares: the error base, encrypted fields and the outbox."""
