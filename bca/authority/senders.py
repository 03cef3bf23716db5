"""Which senders of protocol messages no longer count."""

import base64
from datetime import datetime

from cryptography import x509
from joserfc.util import json_b64decode

from bca.authority.models import Certificate
from bca.pki.profiles import Role

SENDING_ROLES = (Role.CONSUMER, Role.MANIFEST_SIGNER, Role.ISSUING, Role.CROSS)


def revoked_senders(now: datetime) -> tuple[str, ...]:
    """The serials that a verifier must refuse in a chain. An expired one is refused anyway."""
    revoked = Certificate.objects.filter(role__in=SENDING_ROLES, expires_at__gt=now)
    return tuple(sorted(revoked.exclude(revoked_at=None).values_list("serial", flat=True)))


def is_sender_revoked(token: str) -> bool:
    """Of a message that has already been opened."""
    x5c = json_b64decode(token.partition(".")[0].encode())["x5c"]
    chain = (x509.load_der_x509_certificate(base64.b64decode(each)) for each in x5c)
    serials = [f"{certificate.serial_number:x}" for certificate in chain]
    return Certificate.objects.filter(serial__in=serials).exclude(revoked_at=None).exists()
