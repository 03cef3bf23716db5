"""This IdP's certified identity towards verifiers."""

import secrets
from datetime import datetime, timedelta
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from django.db import transaction
from django.dispatch import receiver

from bca.authority.issuance import certify_consumer
from bca.authority.signals import consumer_key_wanted
from bca.protocol.signing import Signer, new_private_key, signing_key
from bca.protocol.trust import CONSUMER_PREFIX
from idp.voice.models import ConsumerIdentity

RENEW_WITHIN = timedelta(days=30)


@transaction.atomic
def ensure_certified(now: datetime) -> None:
    """Get a certificate for a new key, if there is none, it is revoked or it nears expiry."""
    identity = ConsumerIdentity.objects.select_related("certificate").first()
    if not (identity and identity.certificate.counts(now + RENEW_WITHIN)):
        _take_new_key(now)


@receiver(consumer_key_wanted)
def _take_new_key(now: datetime, **_: Any) -> None:
    """The id stays, so the new key collects verdicts on the old one's tickets."""
    identity = ConsumerIdentity.objects.select_for_update().first()
    identity = identity or ConsumerIdentity(consumer_id=CONSUMER_PREFIX + secrets.token_hex(8))
    identity.private_key = new_private_key()
    request = x509.CertificateSigningRequestBuilder().subject_name(x509.Name([]))
    signed = request.sign(signing_key(identity.private_key), hashes.SHA256())
    identity.certificate = certify_consumer(signed, consumer_id=identity.consumer_id, now=now)
    identity.save()


def consumer() -> tuple[str, Signer]:
    identity = ConsumerIdentity.objects.select_related("certificate__issuer__issuer").get()
    return identity.consumer_id, Signer(identity.private_key, identity.certificate.chain)
