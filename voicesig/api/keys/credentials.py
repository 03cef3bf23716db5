"""Making, recognising and revoking API keys."""

import secrets
from collections.abc import Collection
from datetime import datetime, timedelta

from django.db import transaction

from idp.accounts.models import Person
from idp.hashing import sha256_hex
from voicesig.api.errors import MissingScopeError, TooManyError, UnauthenticatedError
from voicesig.api.models import ApiKey, Scope
from voicesig.api.notices import notify

MAX_KEYS = 20
_PREFIX = "sayso_"  # So that secret scanners, and people, know a leaked key for what it is.


@transaction.atomic
def create_key(owner: Person, *, name: str, scopes: Collection[str], now: datetime) -> str:
    """Return the new key's token, which is not kept."""
    if owner.api_keys.count() >= MAX_KEYS:
        raise TooManyError(f"You can have {MAX_KEYS} keys. Revoke one first.")
    token = _PREFIX + secrets.token_hex(32)
    key = ApiKey.objects.create(
        owner=owner,
        name=name,
        scopes=[scope.value for scope in Scope if scope in scopes],
        token_sha256=sha256_hex(token),
        ending=token[-4:],
        created_at=now,
    )
    notify(owner, "An API key was added to your account", "key_created", key=key)
    return token


@transaction.atomic
def revoke_key(key: ApiKey) -> None:
    if ApiKey.objects.filter(pk=key.pk).delete()[0]:
        notify(key.owner, "An API key was revoked", "key_revoked", key=key)


def recognise(token: str, *, now: datetime) -> ApiKey:
    keys = ApiKey.objects.filter(token_sha256=sha256_hex(token), owner__is_active=True)
    if (key := keys.select_related("owner").first()) is None:
        raise UnauthenticatedError("That API key is wrong, or has been revoked.")
    if key.last_used_at is None or now - key.last_used_at > timedelta(minutes=1):
        ApiKey.objects.filter(pk=key.pk).update(last_used_at=now)
    return key


def require_scope(key: ApiKey, scope: Scope) -> None:
    if scope not in key.scopes:
        raise MissingScopeError(f"This call needs a key with the scope {scope.value}.")
