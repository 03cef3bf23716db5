"""Signing tickets, and getting verdicts from the verifier that the manifest names."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Protocol

from django.conf import settings
from django.utils.module_loading import import_string

from bca.protocol.errors import ForgedMessageError
from bca.protocol.evidence import BadEvidenceError, Jwe, evidence_sha256
from bca.protocol.messages import (
    Category,
    Finding,
    SealOrder,
    Stamp,
    Ticket,
    Verdict,
    VerdictRequest,
    stamp,
)
from bca.protocol.signing import message_sha256, open_with_key
from bca.services.manifests import newest_manifest, read_manifest
from bca.services.models import IssuedManifest
from idp.voice.consumer import consumer
from idp.voice.models import VoiceUse

_REQUEST_LIFETIME = timedelta(minutes=1)


class Transport(Protocol):
    """Carries a signed message to a verifier, and returns its answer."""

    def collect(self, token: str, *, now: datetime) -> str: ...

    def erase(self, token: str, *, now: datetime) -> str: ...

    def evidence(self, token: str, *, now: datetime) -> str: ...

    def release(self, token: str, *, now: datetime) -> None: ...


@dataclass(frozen=True, slots=True)
class SignedVerdict:
    verdict: Verdict
    token: str
    # With an accepted seal. This side holds no key to either.
    evidence: Jwe | None = None
    model: Jwe | None = None


def sign_ticket(use: VoiceUse, claims: Stamp, seal: SealOrder | None = None) -> str:
    consumer_id, signer = consumer()
    ticket = Ticket(
        iss=consumer_id,
        aud=use.manifest.service_id,
        sub=use.pseudonym,
        category=Category(use.category),
        purpose=use.consent.purpose if use.consent else "erasure",
        voiceprint=use.voiceprint,
        prompts=tuple(use.prompts),
        seal=seal,
        **claims,
    )
    return signer.sign(ticket)


def fetch_verdict(use: VoiceUse, *, now: datetime) -> SignedVerdict:
    (consumer_id, _), request = consumer(), _request_about(use, now=now)
    token = _transport().collect(request, now=now)
    signed = _open(token, use.manifest, consumer_id, ticket=(use.id, use.ticket_sha256), now=now)
    if use.category == Category.SEAL and signed.verdict.finding == Finding.ACCEPT:
        return _with_evidence(signed, _transport().evidence(request, now=now))
    return signed


def _with_evidence(signed: SignedVerdict, answer: str) -> SignedVerdict:
    sealed = signed.verdict.seal
    with suppress(ValueError, LookupError, TypeError, BadEvidenceError):
        jwes = json.loads(answer)
        if sealed and evidence_sha256(jwes["evidence"]) == sealed.evidence_sha256:
            return replace(signed, evidence=jwes["evidence"], model=jwes["model"])
    raise ForgedMessageError("This is not the evidence that the verdict names.")


def release_evidence(use: VoiceUse, *, now: datetime) -> None:
    _transport().release(_request_about(use, now=now), now=now)


def _request_about(use: VoiceUse, *, now: datetime) -> str:
    consumer_id, signer = consumer()
    request = VerdictRequest(
        iss=consumer_id,
        aud=use.manifest.service_id,
        ticket=use.id,
        ticket_sha256=use.ticket_sha256,
        **stamp(now, _REQUEST_LIFETIME),
    )
    return signer.sign(request)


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
