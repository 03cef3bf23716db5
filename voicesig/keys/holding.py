"""A person's keys and certificates, for their portal and their download."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from cryptography import x509

from bca.authority.models import Certificate
from bca.protocol.signers import SignerFacts, read_signer
from idp.accounts.models import Person
from idp.controls.hooks import File, Holding, Panel, register
from voicesig.keys.models import SignerCertificate, SignerKey, WrappedKey
from voicesig.keys.registry import retire_key, usable_keys
from voicesig.signing.models import Signature

_KEYS_SHOWN = 20


@dataclass(frozen=True, slots=True)
class _Shown:
    held: SignerCertificate
    facts: SignerFacts
    expires_at: datetime
    compromised: bool


def _shown(held: SignerCertificate) -> _Shown:
    leaf, reason = held.chain[0], x509.ReasonFlags.key_compromise.value
    compromised = Certificate.objects.filter(serial=held.serial, revocation_reason=reason).exists()
    return _Shown(held, read_signer(leaf), leaf.not_valid_after_utc, compromised)


def _panel(person: Person, now: datetime) -> Panel:
    retired = person.signer_keys.exclude(retired_at=None).order_by("-retired_at")[:_KEYS_SHOWN]
    keys = [
        (key, [_shown(held) for held in key.certificates.order_by("-issued_at")])
        for key in (*usable_keys().filter(person=person), *retired)
    ]
    return Panel("voicesig/portal_keys.html", {"keys": keys, "now": now})


def _export(person: Person, _now: datetime) -> Iterator[File]:
    keys = list(person.signer_keys.order_by("created_at"))
    yield "signing-keys.json", [_key(key) for key in keys]
    for held in SignerCertificate.objects.filter(key__in=keys):
        yield f"certificates/{held.serial}.pem", held.pem.encode()


def _key(key: SignerKey) -> dict[str, object]:
    return {
        "id": key.id,
        "protection": key.protection,
        "public_signing_key": key.signing_jwk,
        "public_decryption_key": key.decryption_jwk,
        "opened_by_passkeys": [str(wrap.passkey) for wrap in key.wraps.all()],
        "created_at": key.created_at,
        "retired_at": key.retired_at,
        "certificates": list(key.certificates.values("serial", "issued_at", "revoked_at")),
    }


def delete_unused_keys(person: Person, now: datetime) -> None:
    """End them all, and keep only what a signature is verified with."""
    for key in usable_keys().filter(person=person):
        retire_key(key, now=now)
    signatures = Signature.objects.filter(key__person=person)
    used = signatures.exclude(certificate=None).values("certificate")
    SignerCertificate.objects.filter(key__person=person).exclude(pk__in=used).delete()
    person.signer_keys.exclude(pk__in=signatures.values("key")).delete()


register(
    Holding(
        models=(SignerKey, WrappedKey, SignerCertificate),
        export=_export,
        erase=delete_unused_keys,
        panel=_panel,
    )
)
