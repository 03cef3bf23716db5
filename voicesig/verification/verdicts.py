"""From a signature's binding to the verdict, the verifier's manifest and the evidence."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from cryptography import x509
from joserfc.util import urlsafe_b64decode

from bca.protocol.errors import ExpiredMessageError, ProtocolError, UncertifiedSenderError
from bca.protocol.evidence import BadEvidenceError, evidence_sha256, parse_jwe
from bca.protocol.manifest import Manifest, open_manifest
from bca.protocol.messages import Category, Finding, Sealed, Verdict
from bca.protocol.signers import certificate_sha256
from bca.protocol.signing import CLOCK_SKEW_S, message_sha256, open_with_key
from voicesig.pades import Binding, SignatureReport
from voicesig.verification.authority import Authority
from voicesig.verification.bundle import ProofFiles
from voicesig.verification.report import (
    Remark,
    Signature,
    Status,
    VoiceCheck,
    indeterminate,
    invalid,
    notice,
)


class _BrokenChainError(Exception):
    """One link does not hold, so the later ones mean nothing."""

    def __init__(self, remark: Remark) -> None:
        self.remark = remark


@dataclass(frozen=True, slots=True)
class _ValidSignature:
    binding: Binding
    certificate: x509.Certificate
    signed_at: datetime
    roots: tuple[x509.Certificate, ...]  # Empty if the bundle's certificates lead to none.


def add_voice_check(
    signature: Signature, of_pdf: SignatureReport, files: ProofFiles, authority: Authority
) -> Signature:
    binding, certificate, signed_at = of_pdf.binding, of_pdf.certificate, of_pdf.signed_at
    if not binding or signature.status == Status.INVALID:
        return signature
    try:
        _require_bound(files, binding)
        if not (signature.trusted and signature.by_voice and certificate and signed_at):
            return signature
        if files.verdict is None:
            return signature.adding(notice("The voice verifier's verdict is not in the bundle."))
        valid = _ValidSignature(binding, certificate, signed_at, authority.roots_of(of_pdf))
        checked = replace(signature, voice=_check(_text(files.verdict), files, valid, authority))
    except _BrokenChainError as broken:
        return signature.adding(broken.remark)
    if files.evidence is None:
        absent = "The recording is not in the bundle. The signature and the verdict do not need it."
        return checked.adding(notice(absent))
    return checked


def _require_bound(files: ProofFiles, binding: Binding) -> None:
    """The files that are here must be those whose hashes the signer signed."""
    if files.evidence is not None and _evidence_hash(files.evidence) != binding.evidence_sha256:
        raise _invalid(
            "The sealed recording in the bundle is not the one that was signed: it was altered, "
            "or belongs to another signature or document."
        )
    if files.verdict is not None and message_sha256(_text(files.verdict)) != binding.verdict_sha256:
        raise _invalid(
            "The voice verifier's verdict in the bundle is not the one that was signed: it was "
            "altered, or belongs to another signature or document."
        )


def _check(
    token: str, files: ProofFiles, signature: _ValidSignature, authority: Authority
) -> VoiceCheck:
    """Judge the verdict that was signed, as things stood when it was given."""
    verdict, decided_at, issued_at = _claims(token)
    manifest = _manifest(files.manifest, signature, authority, at=decided_at)
    service = manifest.service
    try:
        open_with_key(
            token,
            Verdict,
            jwk=service.public_key,
            issuer=service.id,
            audience=verdict.aud,
            now=issued_at,
        )
    except ProtocolError:
        raise _invalid("The verdict was not signed by the certified voice verifier.") from None
    if not service.function(Category.SEAL):
        raise _invalid("The voice verifier was not certified to check signatures.")
    if (max(decided_at, issued_at) - signature.signed_at).total_seconds() > CLOCK_SKEW_S:
        raise _invalid("The voice check is dated after the signature that relies on it.")
    sealed = _sealed_to(signature, verdict)
    return VoiceCheck(
        verdict=verdict,
        sealed=sealed,
        manifest=manifest,
        has_evidence=files.evidence is not None,
        enrolment_age=signature.signed_at - _time(sealed.enrolled_at),
    )


def _claims(token: str) -> tuple[Verdict, datetime, datetime]:
    """Read it unchecked, as its date decides which manifest may vouch for its key."""
    try:
        _, payload, _ = token.split(".")
        verdict = Verdict.model_validate_json(urlsafe_b64decode(payload.encode()))
    except ValueError:
        raise _unknown("The verdict is in a form that this release of Sayso cannot read.") from None
    return verdict, _time(verdict.decided_at), _time(verdict.iat)


def _manifest(
    token: bytes | None, signature: _ValidSignature, authority: Authority, *, at: datetime
) -> Manifest:
    if token is None:
        raise _unknown("The voice verifier's certification is missing from the bundle.")
    # The signer's own authority: another that the reader trusts has no say over this signature.
    if not (roots := signature.roots):
        raise _unknown("The authority's certificates in the bundle are missing or damaged.")
    try:
        manifest = open_manifest(_text(token), roots=roots, now=at)
    except UncertifiedSenderError:
        raise _invalid("The voice verifier was not certified by the signer's authority.") from None
    except ExpiredMessageError:
        raise _invalid("The voice verifier's certification was not in force at the time.") from None
    except ProtocolError:
        raise _invalid("The voice verifier's certification was altered.") from None
    if authority.had_revoked_sender(_text(token), roots, at=at):
        raise _invalid("The key that certified the voice verifier had been revoked by then.")
    return manifest


def _sealed_to(signature: _ValidSignature, verdict: Verdict) -> Sealed:
    sealed, binding = verdict.seal, signature.binding
    if verdict.finding != Finding.ACCEPT or not sealed:
        raise _invalid("The voice verifier did not accept a reading for this signature.")
    if sealed.document_sha256 != binding.original_sha256:
        raise _invalid("The voice check was made for another document.")
    if sealed.certificate_sha256 != certificate_sha256(signature.certificate):
        raise _invalid("The voice check was made for another signer's certificate.")
    if sealed.evidence_sha256 != binding.evidence_sha256:
        raise _invalid("The signature names a recording other than the one that was checked.")
    return sealed


def _evidence_hash(content: bytes) -> str:
    try:
        return evidence_sha256(parse_jwe(content))
    except BadEvidenceError:
        raise _invalid("The sealed recording in the bundle was altered or damaged.") from None


def _time(seconds: int) -> datetime:
    try:
        return datetime.fromtimestamp(seconds, UTC)
    except (ValueError, OverflowError, OSError):
        raise _invalid("The verdict holds an impossible date.") from None


def _text(token: bytes) -> str:
    return token.decode(errors="replace").strip()


def _invalid(text: str) -> _BrokenChainError:
    return _BrokenChainError(invalid(text))


def _unknown(text: str) -> _BrokenChainError:
    return _BrokenChainError(indeterminate(text))
