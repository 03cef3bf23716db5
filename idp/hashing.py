import hashlib


def sha256_hex(text: str) -> str:
    """Hash a generated secret for storage. It is too random to guess, so a fast hash is enough."""
    return hashlib.sha256(text.encode()).hexdigest()
