"""Signing tickets, and getting verdicts from the verifier that the manifest names."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bca.protocol.errors import ForgedMessageError, OverloadedError, ServiceUnreachableError
from bca.protocol.evidence import BadEvidenceError, Jwe, evidence_sha256
from bca.protocol.messages import (
    Category,
    SealOrder,
    Stamp,
    Ticket,
    Verdict,
    VerdictRequest,
    stamp,
)
from bca.protocol.signing import message_sha256, open_with_key
from bca.services.health import note_unreachable
from bca.services.manifests import newest_manifest, read_manifest
from bca.services.models import IssuedManifest
from bca.services.transport import Transport, transport_for
from idp.voice.consumer import consumer
from idp.voice.models import VoiceUse

_REQUEST_LIFETIME = timedelta(minutes=1)


@dataclass(frozen=True, slots=True)
class SignedVerdict:
    verdict: Verdict
    token: str
    # With an accepted seal. This side holds no key to either.
    evidence: Jwe | None = None
    model: Jwe | None = None


def sign_ticket(
    use: VoiceUse, claims: Stamp, seal: SealOrder | None = None, *, answer_key: str | None = None
) -> str:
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
        login_copy=(use.login_copy or None) if use.category == Category.VERIFY else None,
        answer_key=answer_key,
        **claims,
    )
    return signer.sign(ticket)


def fetch_verdict(use: VoiceUse, *, now: datetime) -> SignedVerdict:
    with _calling(use, now=now) as transport:
        token = transport.collect(_request_about(use, now=now), now=now)
    return _open(token, use.manifest, ticket=(use.id, use.ticket_sha256), now=now)


def with_evidence(use: VoiceUse, signed: SignedVerdict, *, now: datetime) -> SignedVerdict:
    with _calling(use, now=now) as transport:
        answer = transport.evidence(_request_about(use, now=now), now=now)
    sealed = signed.verdict.seal
    if sealed and not 0 < sealed.enrolled_at <= (now + _REQUEST_LIFETIME).timestamp():
        raise ForgedMessageError("This seal has an impossible date of enrolment.")
    with suppress(ValueError, LookupError, TypeError, BadEvidenceError):
        jwes = json.loads(answer)
        if sealed and evidence_sha256(jwes["evidence"]) == sealed.evidence_sha256:
            return replace(signed, evidence=jwes["evidence"], model=jwes["model"])
    raise ForgedMessageError("This is not the evidence that the verdict names.")


def release_evidence(use: VoiceUse, *, now: datetime) -> None:
    with _calling(use, now=now) as transport:
        transport.release(_request_about(use, now=now), now=now)


@contextmanager
def _calling(use: VoiceUse, *, now: datetime) -> Iterator[Transport]:
    """Note an outage, and then wait for no more time-outs until the monitor finds it over."""
    newest = newest_manifest(use.manifest.service_id)  # The service may have moved since.
    if newest.service.unreachable_since:
        raise ServiceUnreachableError("The voice verifier is not answering.")
    try:
        yield transport_for(read_manifest(newest).service)
    except OverloadedError:
        raise
    except ServiceUnreachableError as error:
        note_unreachable(newest.service_id, now=now, cause=str(error))
        raise


def _request_about(use: VoiceUse, *, now: datetime) -> str:
    consumer_id, signer = consumer()
    request = VerdictRequest(
        iss=consumer_id,
        aud=use.manifest.service_id,
        ticket=use.id,
        ticket_sha256=use.ticket_sha256,
        answer_key=read_manifest(use.manifest).service.key_id,
        **stamp(now, _REQUEST_LIFETIME),
    )
    return signer.sign(request)


def fetch_erasure_receipt(use: VoiceUse, *, now: datetime) -> SignedVerdict:
    claims = stamp(now, _REQUEST_LIFETIME)  # Each try needs a nonce of its own.
    manifest = newest_manifest(use.manifest.service_id)
    service = read_manifest(manifest).service
    ticket = sign_ticket(use, claims, answer_key=service.key_id)
    # Tried even in an outage, as the monitor may have stopped visiting a revoked verifier.
    token = transport_for(service).erase(ticket, now=now)
    return _open(token, manifest, ticket=(claims["jti"], message_sha256(ticket)), now=now)


def _open(
    token: str, manifest: IssuedManifest, *, ticket: tuple[str, str], now: datetime
) -> SignedVerdict:
    service, (consumer_id, _) = read_manifest(manifest).service, consumer()
    verdict = open_with_key(
        token, Verdict, jwk=service.public_key, issuer=service.id, audience=consumer_id, now=now
    )
    if (verdict.ticket, verdict.ticket_sha256) != ticket:
        raise ForgedMessageError("This verdict is about another ticket.")
    return SignedVerdict(verdict, token)
