"""A report in plain words, and as JSON. The page and the command line show the same text."""

from base64 import b64encode
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from bca.protocol.signers import IdentityCheck, KeyProtection
from voicesig.verification.report import (
    Hearing,
    Kind,
    Report,
    Signature,
    Status,
    VoiceCheck,
    printable,
    quoted,
)

Row = tuple[str, str]

_IDENTITY = {
    IdentityCheck.EMAIL: "Only the e-mail address was checked. The name is as the signer gave it.",
    IdentityCheck.OFFICER: "An officer of the authority checked who the signer is.",
}
_KEY = {
    KeyProtection.PASSKEY: "Made in the signer's browser, and locked with their passkey.",
    KeyProtection.DEVICE: "Made in the signer's browser, and kept on that one device.",
}
_DEMO = (
    "This was made under a demo authority, where anyone can sign as anyone with a synthetic "
    "voice. It proves nothing about a real person."
)


@dataclass(frozen=True, slots=True)
class SignatureText:
    signature: Signature
    name: str
    email: str
    rows: list[Row]


def summary(report: Report) -> str:
    count = len(report.signatures)
    if report.status == Status.INVALID:
        return "Do not rely on this file: a check failed."
    if report.status == Status.INDETERMINATE:
        return "This file could not be shown to be either valid or invalid."
    if report.kind == Kind.AUDIT_CERTIFICATE:
        return (
            "This is a genuine audit certificate. It is not the signed document: check that too, "
            "and compare the fingerprints."
        )
    subject = {1: "The signature is", 2: "Both signatures are"}.get(
        count, f"All {count} signatures are"
    )
    return f"{subject} genuine, and the document has not been changed since signing."


def logged(report: Report) -> str:
    if not (checkpoint := report.checkpoint):
        return ""
    return (
        "The authority's log holds the document and each signature, under its checkpoint at "
        f"{checkpoint.size:,} records."
    )


def warnings(report: Report) -> list[str]:
    """What a reader must know even of a valid file."""
    return [_DEMO] if report.demo else []


def reasons(report: Report) -> list[str]:
    """Why it is not valid: the file's own reasons, then its signatures', each only once."""
    parts: list[Report | Signature] = [report, *report.signatures]
    return list(dict.fromkeys(reason for part in parts for reason in part.reasons))


def describe(signature: Signature) -> SignatureText:
    rows: list[Row] = []
    # A forged certificate can claim anything, so these are told only of one that is trusted.
    if (signer := signature.signer) and signature.trusted:
        rows += [
            ("Identity", _IDENTITY[signer.identity_check]),
            ("Key", _KEY[signer.key_protection]),
        ]
        rows += [("Signed", f"{_moment(signature.signed_at)}, by a trusted timestamp.")]
        rows += [("Method", _method(signature))]
    if signature.voice:
        rows += _voice_rows(signature.voice, signature.hearing)
    if signature.hearing:
        rows += _hearing_rows(signature.hearing)
    if not signer:
        return SignatureText(signature, f"The field {quoted(signature.field)}", "", rows)
    name = signer.name if signature.trusted else f"Claims to be {quoted(signer.name)}"
    return SignatureText(signature, printable(name), printable(signer.email), rows)


def _method(signature: Signature) -> str:
    if not signature.by_voice:
        return "Passkey only. No voice was checked, and there is no recording."
    if not signature.voice:
        return "The signature says that it was made by voice. That is not confirmed here."
    return "By voice. The signer read a statement aloud, and both words and voice were accepted."


def _voice_rows(voice: VoiceCheck, hearing: Hearing | None) -> list[Row]:
    service = voice.manifest.service
    standing = (
        "Self-certified: one operator runs both the verifier and the authority that vouches for it."
        if voice.manifest.self_certified
        else "Certified by an authority that is separate from its provider."
    )
    enrolment = f"The voice was enrolled {_span(voice.enrolment_age)} before signing."
    if voice.enrolment_age < timedelta(days=1):
        enrolment += " So recent a match shows that the same person spoke, but not who they are."
    rows = [
        ("Verifier", f"{service.name} ({service.provider}), {service.engine} engine. {standing}"),
        ("Enrolment", enrolment),
    ]
    if voice.sealed.unchecked_phrases:
        rows += [("Not machine-checked", _unchecked(voice.sealed.unchecked_phrases, hearing))]
    if voice.has_evidence and not hearing:
        rows += [("Recording", "In the bundle, unchanged and encrypted. It was not opened.")]
    return rows


def _unchecked(places: tuple[int, ...], hearing: Hearing | None) -> str:
    known = dict(enumerate(hearing.phrases if hearing else ()))
    names = [f"“{known[place]}”" if place in known else f"phrase {place + 1}" for place in places]
    return (
        f"Words outside the verifier's dictionary, such as a name, in {' and '.join(names)}. "
        "They were recorded, and only a listener can confirm them."
    )


def _hearing_rows(hearing: Hearing) -> list[Row]:
    words = {True: "Heard again.", False: "Not all heard.", None: "Not checked."}
    fresh = {True: "They belong to this document and this check.", False: "Not found."}
    speaker = {
        True: "Matches the voiceprint in the signer's certificate.",
        False: "Does not match the voiceprint in the signer's certificate.",
        None: "Not checked again.",
    }
    return [
        ("Statement", " ".join(hearing.phrases)),
        ("Words", words[hearing.words]),
        ("Fresh words", fresh[hearing.fresh_words]),
        ("Speaker", speaker[hearing.speaker]),
    ]


def _moment(at: datetime | None) -> str:
    return (
        f"{at.astimezone(UTC):%d %B %Y at %H:%M:%S} UTC".lstrip("0") if at else "At no known time"
    )


def _span(age: timedelta) -> str:
    for unit, seconds in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if (count := int(age.total_seconds() // seconds)) > 0:
            return f"{count:,} {unit}{'' if count == 1 else 's'}"
    return "less than a minute"


def as_json(report: Report) -> dict[str, Any]:
    """The keys are documented in docs/verifying.md, and programs rely on them."""
    return {
        "status": report.status,
        "kind": report.kind,
        "summary": summary(report),
        "reasons": reasons(report),
        "warnings": warnings(report),
        "notices": report.notices,
        "demo": report.demo,
        "document_sha256": report.document_sha256,
        "log": (signed := report.checkpoint)
        and {"origin": signed.origin, "size": signed.size, "root": b64encode(signed.root).decode()},
        "unsigned_fields": report.unsigned_fields,
        "signatures": [_signature_json(signature) for signature in report.signatures],
    }


def _signature_json(signature: Signature) -> dict[str, Any]:
    signer, voice, hearing = signature.signer, signature.voice, signature.hearing
    return {
        "field": signature.field,
        "status": signature.status,
        "reasons": signature.reasons,
        "notices": signature.notices,
        "signer": signer
        and {
            "name": signer.name,
            "email": signer.email,
            "identity_check": signer.identity_check,
            "key_protection": signer.key_protection,
        },
        "signed_at": signature.signed_at and signature.signed_at.isoformat(),
        "method": {True: "voice", False: "passkey", None: None}[signature.by_voice],
        "voice": voice
        and {
            "verifier": voice.manifest.service.name,
            "service": voice.manifest.service.id,
            "engine": voice.manifest.service.engine,
            "self_certified": voice.manifest.self_certified,
            "enrolment_age_seconds": max(0, int(voice.enrolment_age.total_seconds())),
            "unchecked_phrases": voice.sealed.unchecked_phrases,
            "has_evidence": voice.has_evidence,
        },
        "opened": hearing
        and {
            "statement": " ".join(hearing.phrases),
            "fresh_words": hearing.fresh_words,
            "words": hearing.words,
            "speaker": hearing.speaker,
            "score": hearing.score,
        },
    }
