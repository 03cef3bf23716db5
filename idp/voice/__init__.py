"""Voice steps: enrolment and checks, delegated to a certified verifier. No audio comes here."""
