"""A person's own report that a key is gone."""

from datetime import datetime

from django.db import transaction

from idp.accounts.notices import notify
from voicesig.keys.models import SignerKey
from voicesig.keys.registry import retire_key, revoke_as_stolen


@transaction.atomic
def report_key(key: SignerKey, *, stolen: bool, now: datetime) -> None:
    """A theft counts from now. A signer who could date it earlier could undo their signatures."""
    if stolen:
        revoke_as_stolen(key, now=now)
    else:
        retire_key(key, now=now)
    what = "stolen" if stolen else "lost"
    notify(key.person, f"A signing key has been reported {what}", "key_reported", what=what)
