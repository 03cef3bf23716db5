"""Opening the evidence with a key, and checking what is inside against the verdict."""

import hashlib
from dataclasses import replace
from pathlib import Path

from bca.protocol.evidence import (
    BadEvidenceError,
    Evidence,
    SaltedModel,
    WrongKeyError,
    decrypt,
    parse_jwe,
)
from voicecore.statements import BadStatementError, Statement, has_fresh_words
from voicesig.verification.bundle import ProofFiles, read_bundle
from voicesig.verification.errors import BadKeyFileError
from voicesig.verification.keys import Key, Part, read_key
from voicesig.verification.report import (
    Hearing,
    Remark,
    Report,
    Signature,
    VoiceCheck,
    indeterminate,
    invalid,
    notice,
)


def open_evidence(report: Report, data: bytes, *, key: bytes, models: Path | None) -> Report:
    """Add what `key` reveals to the report on `data`."""
    try:
        opener = read_key(key)
    except BadKeyFileError as refusal:
        return report.adding(indeterminate(str(refusal)))
    if not any(each.voice and each.voice.has_evidence for each in report.signatures):
        return report.adding(notice("The key was not used: there is no recording here to open."))
    proofs, signatures, unopened = read_bundle(data).proofs, list(report.signatures), {}
    for place, signature in enumerate(signatures):
        if (voice := signature.voice) and voice.has_evidence:
            try:
                signatures[place] = _open(signature, voice, proofs[signature.field], opener, models)
            except WrongKeyError as refusal:
                unopened[place] = f"The recording was not checked. {refusal}"
    did_its_job = opener.for_one_signature and tuple(signatures) != report.signatures
    for place, reason in unopened.items():
        remark = notice("The key is to another signer's recording, so this one was not opened.")
        signatures[place] = signatures[place].adding(
            remark if did_its_job else indeterminate(reason)
        )
    return replace(report, signatures=tuple(signatures))


def _open(
    signature: Signature, voice: VoiceCheck, files: ProofFiles, key: Key, models: Path | None
) -> Signature:
    from voicesig.verification.rescoring import score_again  # Loads the speech libraries.

    try:
        evidence = Evidence.from_bytes(_decrypt(files.evidence, key, "evidence"))
        if mismatches := _mismatches(evidence, voice):
            return signature.adding(*mismatches)
        statement = Statement.from_json(evidence.statement)
    except (BadEvidenceError, BadStatementError) as refusal:
        return signature.adding(indeterminate(str(refusal)))
    fresh = has_fresh_words(
        statement, nonce=voice.verdict.ticket, original_sha256=voice.sealed.document_sha256
    )
    if not fresh:
        signature = signature.adding(
            indeterminate(
                "The statement lacks the fresh words that belong to this document and this voice "
                "check, so it may have been recorded beforehand."
            )
        )
    model = _certified_model(signature, files, key)
    if isinstance(model, Remark):
        signature = signature.adding(model)
    heard = Hearing(
        recording=evidence.recording,
        phrases=tuple(phrase.display for phrase in statement.phrases),
        fresh_words=fresh,
    )
    hearing, remarks = score_again(
        heard,
        statement,
        voiceprint=None if isinstance(model, Remark) else model.voiceprint,
        certified_rates=voice.manifest.service.error_rates,
        models=models,
    )
    return replace(signature, hearing=hearing).adding(*remarks)


def _decrypt(content: bytes | None, key: Key, part: Part) -> bytes:
    jwe = parse_jwe(content or b"")
    return decrypt(jwe, key.content_key(jwe, part))


def _mismatches(evidence: Evidence, voice: VoiceCheck) -> list[Remark]:
    parts = {
        "recording": (evidence.recording, voice.verdict.audio_sha256),
        "statement": (evidence.statement.encode(), (voice.sealed.statement_sha256,)),
        "certificate": (evidence.certificate, (voice.sealed.certificate_sha256,)),
    }
    return [
        invalid(f"The {name} inside the evidence is not the one that the verifier checked.")
        for name, (content, hashes) in parts.items()
        if (hashlib.sha256(content).hexdigest(),) != hashes
    ]


def _certified_model(signature: Signature, files: ProofFiles, key: Key) -> SaltedModel | Remark:
    """Return the signer's voiceprint, or why the speaker cannot be checked."""
    words_only = "so only the words were checked again, and not the speaker."
    if files.model is None:
        return notice(f"The voiceprint is not in the bundle (a signer may erase it), {words_only}")
    try:
        model = SaltedModel.from_bytes(_decrypt(files.model, key, "model"))
    except WrongKeyError:
        return notice(f"This key does not open the signer's voiceprint, {words_only}")
    except BadEvidenceError:
        return indeterminate(f"The voiceprint in the bundle is damaged, {words_only}")
    if not signature.signer or model.commitment != signature.signer.model_commitment:
        return invalid("The voiceprint in the bundle is not the one in the signer's certificate.")
    return model
