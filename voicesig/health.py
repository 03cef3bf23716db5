from datetime import datetime

from bca.authority.issuance import as_issuer, audit_sealer, newest, timestamp_authority
from bca.pki.profiles import Role
from voicesig.evidence.dispute import dispute_jwk


def require_signing_keys(now: datetime) -> None:
    """Raise unless every key that a signature needs is there and can be decrypted."""
    as_issuer(newest(Role.ISSUING))
    timestamp_authority(now)
    audit_sealer(now)
    dispute_jwk()
