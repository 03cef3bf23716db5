"""What the audit certificate says."""

from datetime import UTC, datetime

from django.conf import settings
from django.utils.timesince import timesince

from bca.protocol.signers import IdentityCheck, KeyProtection, certificate_sha256, read_signer
from bca.services.manifests import read_manifest
from idp.accounts.sessions import Factor
from idp.voice.models import VoiceUse
from voicecore.statements import Statement
from voicesig.requests.models import Party, SigningRequest
from voicesig.signing.models import Signature
from voicesig.typesetting import Section, audit_certificate

Rows = list[tuple[str, str]]

_IDENTITY = {IdentityCheck.EMAIL: "By e-mail only", IdentityCheck.OFFICER: "By an officer"}
_PROTECTION = {KeyProtection.PASSKEY: "Under a passkey", KeyProtection.DEVICE: "On one device"}
_FACTORS: dict[str, str] = {
    Factor.PASSWORD: "Password",
    Factor.TOTP: "Authenticator app",
    Factor.PASSKEY: "Passkey",
}


def draw_audit_certificate(request: SigningRequest, *, final_sha256: str, now: datetime) -> bytes:
    signatures = Signature.objects.filter(party__request=request).order_by("timestamped_at")
    history = [
        (_time(event.at), f"{event.get_kind_display()}: {event.who}. {event.detail}".strip())
        for event in request.events.all()
    ]
    sections = [
        Section("Document", _document(request, final_sha256, now=now)),
        *(Section(f"Signer: {each.party.name}", _signer(each)) for each in signatures),
        Section("History", [*history, (_time(now), "Completed.")]),
    ]
    return audit_certificate(title=request.title, reference=str(request.id), sections=sections)


def spoken_text(signature: Signature) -> str:
    """The statement as it was shown, with a mark on what the verifier could not judge."""
    phrases = Statement.from_json(signature.statement).phrases
    return " ".join(
        f"{phrase.display} [not machine-checked]"
        if place in signature.unchecked_phrases
        else phrase.display
        for place, phrase in enumerate(phrases)
    )


def _document(request: SigningRequest, final_sha256: str, *, now: datetime) -> Rows:
    copies = request.parties.filter(role=Party.Role.COPY)
    return [
        ("Sent by", f"{request.sender_name} ({request.sender.email})"),
        ("Completed", _time(now)),
        ("Pages", str(len(request.pages))),
        *(("Copy to", str(party)) for party in copies),
        ("Original, SHA-256", request.original_sha256),
        ("Signed PDF, SHA-256", final_sha256),
        ("Verify at", f"{settings.PUBLIC_URL}/verify/, or offline with the bundle"),
    ]


def _signer(signature: Signature) -> Rows:
    if not (signature.certificate and signature.timestamped_at):
        raise ValueError(f"The {signature} is not complete.")
    leaf = signature.certificate.chain[0]
    facts = read_signer(leaf)
    method = "By voice" if signature.by_voice else "With a passkey. There is no recording."
    return [
        ("Account", f"{facts.name} ({facts.email})"),
        ("Identity checked", _IDENTITY[facts.identity_check]),
        ("Signed", f"{_time(signature.timestamped_at)}, from {signature.ip_address}"),
        ("Method", method),
        *(_voice(signature, signature.use) if signature.use else []),
        ("Confirmed with", _FACTORS[signature.confirmed_with]),
        ("Key kept", _PROTECTION[facts.key_protection]),
        ("Certificate, SHA-256", certificate_sha256(leaf)),
        ("Consent on screen", f"{_time(signature.consented_at)}: “{signature.consent}”"),
    ]


def _voice(signature: Signature, use: VoiceUse) -> Rows:
    manifest = read_manifest(use.manifest)
    certified = "self-certified" if manifest.self_certified else "certified by the BCA"
    age = timesince(signature.enrolled_at or use.requested_at, use.requested_at)
    return [
        ("Read aloud", spoken_text(signature)),
        ("Checked by", f"{manifest.service.name}, {certified}"),
        ("Voice enrolled", f"{age} earlier. A same-day match says nothing about identity."),
        ("Evidence, SHA-256", signature.evidence_sha256),
    ]


def _time(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
