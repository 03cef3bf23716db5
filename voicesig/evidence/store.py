"""Keeping a signature's two JWEs: the recording's, and the model's."""

import json
from typing import Any

from django.dispatch import receiver

from bca.protocol.evidence import Jwe
from idp.accounts.models import Person
from idp.voice.signals import voice_erased
from voicesig.evidence.audience import entitled_kids
from voicesig.requests import files
from voicesig.signing.models import Signature


def keep(signature: Signature, evidence: Jwe, model: Jwe) -> None:
    signature.recipients = evidence["recipients"]
    put(signature, "evidence", {**evidence, "recipients": []})
    put(signature, "model", model)


def evidence_of(signature: Signature) -> Jwe | None:
    jwe = find(signature, "evidence")
    return jwe and _for_the_entitled(signature, jwe, signature.recipients)


def model_of(signature: Signature) -> Jwe | None:
    jwe = find(signature, "model")
    return jwe and _for_the_entitled(signature, jwe, jwe["recipients"])


def _for_the_entitled(signature: Signature, jwe: Jwe, recipients: list[dict[str, Any]]) -> Jwe:
    """Leave out keys that have been retired since, or whose owner is no longer a party."""
    kids = entitled_kids(signature.party.request)
    return {**jwe, "recipients": [each for each in recipients if each["header"]["kid"] in kids]}


def discard(signature: Signature) -> None:
    files.remove(signature.party.request, _name(signature, "evidence"), _name(signature, "model"))


def erase_model(signature: Signature) -> None:
    files.remove(signature.party.request, _name(signature, "model"))


@receiver(voice_erased)
def _erase_models(person: Person, service_id: str | None, **_: Any) -> None:
    sealed = Signature.objects.filter(key__person=person, by_voice=True)
    for signature in sealed.filter(use__manifest__service=service_id) if service_id else sealed:
        erase_model(signature)


def put(signature: Signature, kind: str, jwe: Jwe) -> None:
    files.put(signature.party.request, _name(signature, kind), json.dumps(jwe).encode())


def find(signature: Signature, kind: str) -> Jwe | None:
    stored = files.find(signature.party.request, _name(signature, kind))
    return json.loads(stored) if stored else None


def _name(signature: Signature, kind: str) -> str:
    return f"{kind}-{signature.party_id.hex}"
