"""Which senders of protocol messages no longer count."""

from datetime import datetime

from bca.authority.models import Certificate
from bca.pki.profiles import Role
from bca.protocol.signing import chain_of

SENDING_ROLES = (Role.CONSUMER, Role.MANIFEST_SIGNER, Role.ISSUING, Role.CROSS)


def revoked_senders(now: datetime) -> tuple[str, ...]:
    """The serials that a verifier must refuse in a chain. An expired one is refused anyway."""
    revoked = Certificate.objects.filter(role__in=SENDING_ROLES, expires_at__gt=now)
    return tuple(sorted(revoked.exclude(revoked_at=None).values_list("serial", flat=True)))


def is_sender_revoked(token: str) -> bool:
    """Of a message that has already been opened."""
    serials = [f"{certificate.serial_number:x}" for certificate in chain_of(token)]
    return Certificate.objects.filter(serial__in=serials).exclude(revoked_at=None).exists()
