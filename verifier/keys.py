"""This verifier's signing key, and handing over to a new one without a gap in service."""

from django.db import transaction

from bca.protocol.signing import new_private_key, public_jwk
from verifier.models import Identity


@transaction.atomic
def rotate_key() -> Identity:
    """Make the key that the next manifest is to name. Until that arrives, the old one signs.

    A key that is already waiting stays, as an officer may be about to approve it.
    """
    identity = Identity.objects.get()
    if not identity.next_key:
        identity.next_key = new_private_key()
        identity.save(update_fields=["next_key"])
    return identity


def answering_key(identity: Identity, wanted: str | None) -> bytes:
    """Return the key with that thumbprint, or else the certified one."""
    held = (key for key in (identity.next_key, identity.previous_key) if key)
    return next((key for key in held if public_jwk(key)["kid"] == wanted), identity.private_key)
