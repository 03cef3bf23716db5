"""The document's side of a voice step: what is to be read, and keeping what was sealed."""

import base64
from datetime import UTC, datetime
from typing import Any

from cryptography.hazmat.primitives.serialization import Encoding
from django.conf import settings
from django.utils.module_loading import import_string

from bca.protocol.messages import MAX_RECIPIENTS, SealOrder
from bca.protocol.signers import certificate_sha256
from idp.voice.backchannel import SignedVerdict
from idp.voice.models import Enrolment, VoiceStep, VoiceUse
from idp.voice.sealing import Seal
from idp.voice.steps import StepGoneError
from voicecore.statements import Statement, StatementSource
from voicesig.evidence import store
from voicesig.evidence.audience import party_keys
from voicesig.evidence.dispute import dispute_jwk
from voicesig.keys.certificates import certificate_for
from voicesig.keys.registry import usable_keys
from voicesig.requests.states import lock, lock_awaited
from voicesig.signing.assent import unsigned
from voicesig.signing.models import Signature


class DocumentSealer:
    def page_context(self, step: VoiceStep) -> dict[str, Any]:
        signature = Signature.objects.filter(step=step).first()
        document = signature.party.request if signature else None
        return {"alternatives": "voicesig/voice_alternatives.html", "document": document}

    def order(self, step: VoiceStep, enrolment: Enrolment, *, nonce: str, now: datetime) -> Seal:
        own = unsigned().filter(step=step, party__person=step.person, key__retired_at=None)
        if not (signature := own.first()):
            raise StepGoneError("This signature was stopped, or begun again elsewhere.")
        party, key, request = signature.party, signature.key, signature.party.request
        lock_awaited(party, now=now)
        source: StatementSource = import_string(settings.STATEMENT_SOURCE)()
        statement = source.at_signing(
            Statement.from_json(party.statement),
            day=signature.day,
            nonce=nonce,
            original_sha256=request.original_sha256,
        )
        signature.statement = statement.to_json()
        signature.certificate = certificate_for(key, enrolment, now=now)
        signature.sealed_at, signature.prepared = None, b""
        signature.save()

        leaf, own_keys = signature.certificate.chain[0], usable_keys().filter(person=step.person)
        signer_first = [dispute_jwk(), *(each.decryption_jwk for each in own_keys)]
        others = party_keys(request).exclude(person=step.person)
        everyone = [*signer_first, *(each.decryption_jwk for each in others)]
        order = SealOrder(
            document_sha256=request.original_sha256,
            statement_sha256=statement.sha256,
            certificate_sha256=certificate_sha256(leaf),
            recipients=tuple(everyone[:MAX_RECIPIENTS]),  # A holder adds any others later.
            model_recipients=tuple(signer_first),
        )
        return Seal(order, statement, base64.b64encode(leaf.public_bytes(Encoding.DER)).decode())

    def keep(self, use: VoiceUse, signed: SignedVerdict, *, now: datetime) -> None:
        awaiting = unsigned().filter(step=use.step).exclude(step=None)
        if found := awaiting.first():
            lock(found.party.request)
        signature, sealed = awaiting.first(), signed.verdict.seal
        if not (
            signature and signature.certificate and sealed and signed.evidence and signed.model
        ):
            return
        ordered = (
            signature.party.request.original_sha256,
            Statement.from_json(signature.statement).sha256,
            certificate_sha256(signature.certificate.chain[0]),
        )
        if (sealed.document_sha256, sealed.statement_sha256, sealed.certificate_sha256) != ordered:
            return
        store.keep(signature, signed.evidence, signed.model)
        signature.use, signature.verdict, signature.sealed_at = use, signed.token, now
        signature.evidence_sha256 = sealed.evidence_sha256
        signature.unchecked_phrases = list(sealed.unchecked_phrases)
        signature.enrolled_at = datetime.fromtimestamp(sealed.enrolled_at, UTC)
        signature.save()
