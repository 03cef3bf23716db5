"""The keys that sign ID tokens."""

from datetime import datetime
from functools import lru_cache

from joserfc.jwk import KeySet, RSAKey

from idp.oidc.models import SigningKey


def ensure_signing_key(now: datetime) -> None:
    if not SigningKey.objects.exists():
        key = RSAKey.generate_key(2048)
        SigningKey.objects.create(
            kid=key.thumbprint(), private_key=key.as_pem(private=True), created_at=now
        )


def key_set() -> KeySet:
    kids = SigningKey.objects.order_by("-created_at").values_list("kid", flat=True)
    return KeySet([_parsed(kid) for kid in kids])


@lru_cache(maxsize=16)
def _parsed(kid: str) -> RSAKey:
    # Parsing checks the key, which takes as long as forty signatures.
    pem = SigningKey.objects.get(pk=kid).private_key
    return RSAKey.import_key(pem, {"kid": kid, "use": "sig", "alg": "RS256"})
