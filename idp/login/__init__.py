"""One application's request to sign a person in, whatever protocol carried it."""
