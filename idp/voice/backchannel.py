"""Signing tickets, and getting verdicts from the verifier that the manifest names."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Protocol

from django.conf import settings
from django.utils.module_loading import import_string

from bca.protocol.errors import ForgedMessageError
from bca.protocol.messages import Category, Stamp, Ticket, Verdict, VerdictRequest, stamp
from bca.protocol.signing import message_sha256, open_with_key
from bca.services.manifests import newest_manifest, read_manifest
from bca.services.models import IssuedManifest
from idp.voice.consumer import consumer
from idp.voice.models import VoiceUse

_REQUEST_LIFETIME = timedelta(minutes=1)


class Transport(Protocol):
    """Carries a signed message to a verifier, and returns its signed verdict."""

    def collect(self, token: str, *, now: datetime) -> str: ...

    def erase(self, token: str, *, now: datetime) -> str: ...


@dataclass(frozen=True, slots=True)
class SignedVerdict:
    verdict: Verdict
    token: str


def sign_ticket(use: VoiceUse, claims: Stamp) -> str:
    consumer_id, signer = consumer()
    ticket = Ticket(
        iss=consumer_id,
        aud=use.manifest.service_id,
        sub=use.pseudonym,
        category=Category(use.category),
        purpose=use.consent.purpose if use.consent else "erasure",
        voiceprint=use.voiceprint,
        prompts=tuple(use.prompts),
        **claims,
    )
    return signer.sign(ticket)


def fetch_verdict(use: VoiceUse, *, now: datetime) -> SignedVerdict:
    consumer_id, signer = consumer()
    request = VerdictRequest(
        iss=consumer_id,
        aud=use.manifest.service_id,
        ticket=use.id,
        ticket_sha256=use.ticket_sha256,
        **stamp(now, _REQUEST_LIFETIME),
    )
    token = _transport().collect(signer.sign(request), now=now)
    return _open(token, use.manifest, consumer_id, ticket=(use.id, use.ticket_sha256), now=now)


def fetch_erasure_receipt(use: VoiceUse, *, now: datetime) -> SignedVerdict:
    claims = stamp(now, _REQUEST_LIFETIME)  # Each try needs a nonce of its own.
    ticket = sign_ticket(use, claims)
    token = _transport().erase(ticket, now=now)
    manifest, (consumer_id, _) = newest_manifest(use.manifest.service_id), consumer()
    return _open(
        token, manifest, consumer_id, ticket=(claims["jti"], message_sha256(ticket)), now=now
    )


def _open(
    token: str,
    manifest: IssuedManifest,
    consumer_id: str,
    *,
    ticket: tuple[str, str],
    now: datetime,
) -> SignedVerdict:
    service = read_manifest(manifest).service
    verdict = open_with_key(
        token, Verdict, jwk=service.public_key, issuer=service.id, audience=consumer_id, now=now
    )
    if (verdict.ticket, verdict.ticket_sha256) != ticket:
        raise ForgedMessageError("This verdict is about another ticket.")
    return SignedVerdict(verdict, token)


def _transport() -> Transport:
    transport: Transport = import_string(settings.VERIFIER_TRANSPORT)
    return transport
