from dataclasses import dataclass
from datetime import datetime

from cryptography import x509


@dataclass(frozen=True)
class Standing:
    """One signed statement, by its issuer, on whether a certificate is revoked."""

    issued_at: datetime
    good_until: datetime
    revoked_at: datetime | None = None
    reason: x509.ReasonFlags | None = None
