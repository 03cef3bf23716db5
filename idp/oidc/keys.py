"""The keys that sign ID tokens. A new one is published before it signs, and an old one after."""

from datetime import datetime, timedelta
from functools import lru_cache

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from joserfc.jwk import KeySet, RSAKey

from common.outbox import chore
from idp.oidc.models import SigningKey

PUBLISHED_BEFORE = timedelta(hours=24)  # As long as applications commonly cache a key set.
PUBLISHED_AFTER = timedelta(days=30)


def ensure_signing_key(now: datetime) -> None:
    if not SigningKey.objects.exists():
        _create(signs_from=None, now=now)


@transaction.atomic
def rotate_signing_key(*, at_once: bool, now: datetime) -> SigningKey:
    waiting = SigningKey.objects.filter(signs_from__gt=now)
    if at_once:  # After a theft, and the thief has a waiting key too.
        waiting.delete()
        return _create(signs_from=now, now=now)
    # One that is already waiting stays, as applications may have fetched it.
    return waiting.first() or _create(signs_from=now + PUBLISHED_BEFORE, now=now)


def newest_first() -> QuerySet[SigningKey]:
    keys = SigningKey.objects.defer("private_key")
    return keys.order_by(Coalesce("signs_from", "created_at").desc())


def active_kid(at: datetime) -> str:
    kids = newest_first().values_list("kid", flat=True)
    # If the clock was set back to before every key, the oldest signs.
    return kids.exclude(signs_from__gt=at).first() or kids.reverse()[0]


def key_in_use(now: datetime) -> RSAKey:
    return _parsed(active_kid(now))


def key_set() -> KeySet:
    return KeySet([_parsed(kid) for kid in newest_first().values_list("kid", flat=True)])


def forget_keys_replaced_by(at: datetime) -> list[str]:
    former = SigningKey.objects.exclude(signs_from__gt=at).exclude(pk=active_kid(at))
    if kids := list(former.values_list("kid", flat=True)):
        former.delete()
    return kids


@chore
def forget_former_signing_keys(now: datetime) -> None:
    forget_keys_replaced_by(now - PUBLISHED_AFTER)


def _create(*, signs_from: datetime | None, now: datetime) -> SigningKey:
    key = RSAKey.generate_key(2048)
    return SigningKey.objects.create(
        kid=key.thumbprint(),
        private_key=key.as_pem(private=True),
        created_at=now,
        signs_from=signs_from,
    )


@lru_cache(maxsize=16)
def _parsed(kid: str) -> RSAKey:
    # Parsing checks the key, which takes as long as forty signatures.
    pem = SigningKey.objects.get(pk=kid).private_key
    return RSAKey.import_key(pem, {"kid": kid, "use": "sig", "alg": "RS256"})
