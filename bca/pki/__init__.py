"""The bytes of certificates, revocation lists and timestamps. No Django, and nothing stored."""
