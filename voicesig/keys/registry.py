"""Registering, wrapping and retiring a person's keys."""

from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from cryptography import x509
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone
from joserfc import jws
from joserfc.errors import JoseError
from joserfc.jwk import ECKey

from bca.authority.revocation import revoke
from bca.authority.signals import certificate_revoked
from bca.protocol.evidence import key_id
from bca.protocol.signers import KeyProtection
from common.errors import SaysoError
from idp.accounts.guards import FRESH_FOR, is_fresh
from idp.accounts.models import Person
from idp.accounts.notices import notify
from idp.accounts.sessions import SignIn
from idp.voice.attempts import lock_history
from voicesig.keys.certificates import revoke_certificates
from voicesig.keys.models import SignerCertificate, SignerKey, WrappedKey

MAX_KEYS = 8
_MAX_WRAPPED = 2000
# Each revocation signals, and would otherwise start on the others again, one level deeper.
_spreading = ContextVar("spreading a compromise", default=False)


class BadKeyError(SaysoError):
    code = "bad_key"


class ConfirmFirstError(SaysoError):
    code = "confirm_first"
    status = 403


@dataclass(frozen=True, slots=True, kw_only=True)
class NewKey:
    signing_jwk: dict[str, Any]
    decryption_jwk: dict[str, Any]
    proof: str  # A JWS by the signing key, over `possession_claim`.
    passkey_id: int | None = None
    wrapped: str = ""


def usable_keys() -> QuerySet[SignerKey]:
    return SignerKey.objects.filter(retired_at=None).order_by("-created_at")


def own_key(person: Person, wanted: str) -> SignerKey:
    for key in usable_keys().filter(person=person):
        if str(key.id) == wanted:
            return key
    raise BadKeyError("That key is no longer in use. Load the page again.")


def possession_claim(person: Person) -> str:
    return f"sayso-signer-key:{person.alias('signer keys')}"


@transaction.atomic
def register_key(sign_in: SignIn, new: NewKey, *, now: datetime) -> SignerKey:
    person = sign_in.person
    lock_history(person)
    if not is_fresh(sign_in, now=now):
        raise ConfirmFirstError("Confirm that it is you before you add a key.")
    if usable_keys().filter(person=person).count() >= MAX_KEYS:
        raise BadKeyError(f"You have {MAX_KEYS} keys. Retire one under Documents, Your keys.")
    key = person.signer_keys.create(
        protection=KeyProtection.PASSKEY if new.passkey_id else KeyProtection.DEVICE,
        kid=key_id(new.decryption_jwk),
        decryption_jwk=_bare(new.decryption_jwk),
        signing_jwk=_proven(new.signing_jwk, new.proof, person),
        created_at=now,
    )
    if new.passkey_id:
        add_wrap(sign_in, key, passkey_id=new.passkey_id, wrapped=new.wrapped, now=now)
    notify(person, "A signing key has been added to your account", "key_added", key=key)
    return key


def add_wrap(
    sign_in: SignIn, key: SignerKey, *, passkey_id: int, wrapped: str, now: datetime
) -> None:
    """Let one more passkey open the key. What is stored is never overwritten."""
    just_used = {proof.authenticator_id for proof in sign_in.since(now - FRESH_FOR).proofs}
    if passkey_id not in just_used & sign_in.passkey_ids:
        raise ConfirmFirstError("Use that passkey first.")
    if key.protection != KeyProtection.PASSKEY or not 0 < len(wrapped) <= _MAX_WRAPPED:
        raise BadKeyError("That is not a key wrapped under a passkey.")
    _, is_new = key.wraps.get_or_create(passkey_id=passkey_id, defaults={"wrapped": wrapped})
    if not is_new:
        raise BadKeyError("That passkey already opens this key.")


@transaction.atomic
def retire_key(key: SignerKey, *, now: datetime) -> None:
    """It signs nothing more, and opens nothing handed out from now on. Its signatures stand."""
    key.retired_at = now
    key.save(update_fields=["retired_at"])
    key.wraps.all().delete()
    revoke_certificates(key.certificates.all(), now=now)


@receiver(certificate_revoked)
def _follow_the_authority(
    serial: str, compromised: bool, since: datetime | None, now: datetime, **_: Any
) -> None:
    SignerCertificate.objects.filter(serial=serial, revoked_at=None).update(revoked_at=now)
    stolen = SignerKey.objects.filter(certificates__serial=serial)
    if compromised and not _spreading.get() and (key := stolen.first()):
        revoke_as_stolen(key, since=since, now=now)


@transaction.atomic
def revoke_as_stolen(key: SignerKey, *, since: datetime | None = None, now: datetime) -> None:
    """A thief has the key under every one of its certificates."""
    token = _spreading.set(True)
    try:
        for held in key.certificates.all():
            revoke(int(held.serial, 16), x509.ReasonFlags.key_compromise, since=since, now=now)
    finally:
        _spreading.reset(token)
    if not key.retired_at:
        retire_key(key, now=now)  # Or it would be certified anew.


@receiver(post_delete, sender=WrappedKey)
def _retire_with_the_last_passkey(instance: WrappedKey, **_: Any) -> None:
    if key := usable_keys().filter(pk=instance.key_id, wraps=None).first():
        retire_key(key, now=timezone.now())


def _bare(jwk: dict[str, Any]) -> dict[str, Any]:
    return {name: jwk[name] for name in ("kty", "crv", "x", "y")}


def _proven(jwk: dict[str, Any], proof: str, person: Person) -> dict[str, Any]:
    key_id(jwk)  # Refuses all but a public key on P-256.
    try:
        claim = jws.deserialize_compact(proof, ECKey.import_key(_bare(jwk)), ["ES256"]).payload
    except (JoseError, ValueError, LookupError, TypeError, RecursionError):
        claim = b""
    if claim != possession_claim(person).encode():
        raise BadKeyError("The browser did not prove that it holds this key.")
    return _bare(jwk)
