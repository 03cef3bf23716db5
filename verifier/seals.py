"""Encrypting an accepted reading, and holding it until the consumer has taken it."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta

from bca.protocol.evidence import Evidence, encrypt, evidence_sha256
from bca.protocol.messages import Sealed
from common.outbox import chore
from verifier.enclosures import Enclosures
from verifier.models import HeldEvidence

HOLDING_TIME = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class Seal:
    facts: Sealed  # For the verdict.
    jwes: str  # JSON. This verifier holds no key that opens them.


def make_seal(enclosures: Enclosures, wav: bytes, *, unchecked_phrases: tuple[int, ...]) -> Seal:
    order, enrolled = enclosures.order, enclosures.enrolled
    plain = Evidence(
        recording=wav, statement=enclosures.statement, certificate=enclosures.certificate
    )
    evidence = encrypt(plain.to_bytes(), order.recipients)
    model = encrypt(enrolled.model.to_bytes(), order.model_recipients)
    facts = Sealed(
        document_sha256=order.document_sha256,
        statement_sha256=order.statement_sha256,
        certificate_sha256=order.certificate_sha256,
        evidence_sha256=evidence_sha256(evidence),
        enrolled_at=int(enrolled.enrolled_at.timestamp()),
        unchecked_phrases=unchecked_phrases,
    )
    return Seal(facts, json.dumps({"evidence": evidence, "model": model}))


@chore
def drop_unclaimed_evidence(now: datetime) -> None:
    HeldEvidence.objects.filter(ticket__spent_at__lte=now - HOLDING_TIME).delete()
