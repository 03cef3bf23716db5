from datetime import datetime

from bca.authority.issuance import as_issuer, audit_sealer, log_signer, newest, timestamp_authority
from bca.pki.profiles import Role
from voicesig.evidence.dispute import dispute_jwk


def require_signing_keys(now: datetime) -> None:
    """Raise unless every key that a signature needs is there and can be decrypted.

    The root is not one of them.
    """
    as_issuer(newest(Role.ISSUING))
    timestamp_authority(now)
    audit_sealer(now)
    log_signer(now)
    dispute_jwk()
