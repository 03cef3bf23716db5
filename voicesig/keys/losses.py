"""A person's own report that a key is gone."""

from datetime import datetime

from cryptography import x509
from django.db import transaction

from bca.authority.revocation import revoke
from idp.accounts.notices import notify
from voicesig.keys.models import SignerKey
from voicesig.keys.registry import retire_key


@transaction.atomic
def report_key(key: SignerKey, *, stolen: bool, now: datetime) -> None:
    """A theft counts from now. A signer who could date it earlier could undo their signatures."""
    if stolen:
        for held in key.certificates.all():
            revoke(int(held.serial, 16), x509.ReasonFlags.key_compromise, now=now)
    retire_key(key, now=now)
    what = "stolen" if stolen else "lost"
    notify(key.person, f"A signing key has been reported {what}", "key_reported", what=what)
