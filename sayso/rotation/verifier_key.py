"""The key with which this home's verifier signs its verdicts."""

from datetime import datetime

from django.db import transaction

from bca.protocol.signing import public_jwk
from sayso.rotation.records import is_whole_instance, record
from verifier.keys import rotate_key
from verifier.models import Identity

NAME = "verifier"


@transaction.atomic
def rotate(now: datetime) -> bool:
    """Return whether the new key signs already. Otherwise it awaits a manifest that names it."""
    record("rotate", NAME, public_jwk(rotate_key().newest_key)["kid"], now=now)
    if is_whole_instance():
        from sayso import embedded

        embedded.recertify(now)
    return Identity.objects.get().next_key is None
