"""Carrying sealed evidence over to the newest dispute key. No signed hash covers recipients."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from bca.protocol.evidence import Jwe, key_id, recipient_for
from common.reencryption import let_others_write
from voicesig.evidence import store
from voicesig.evidence.dispute import dispute_jwk
from voicesig.evidence.models import DisputeKey
from voicesig.signing.models import Signature

_PAGE = 10


@dataclass(frozen=True, slots=True)
class _Change:
    jwk: dict[str, Any]
    private_keys: Mapping[str, bytes]  # By id.
    dropped: set[str]

    def recipients(self, jwe: Jwe) -> list[dict[str, Any]] | None:
        """Return the new entries, or None if no key at hand opens it."""
        entries = {entry["header"]["kid"]: entry for entry in jwe["recipients"]}
        if (kid := key_id(self.jwk)) not in entries:
            held = next((pem for each, pem in self.private_keys.items() if each in entries), None)
            if held is None:
                return None
            entries[kid] = recipient_for(jwe, holder_key=held, jwk=self.jwk)
        return [entry for each, entry in entries.items() if each not in self.dropped]


def former_dispute_keys() -> list[DisputeKey]:
    return list(DisputeKey.objects.order_by("-created_at")[1:])


def carry_over(private_keys: Mapping[str, bytes], *, drop_former: bool = False) -> Iterator[bool]:
    """Yield, for each signature with evidence, whether the newest key now opens all of it."""
    dropped = {key_id(key.jwk) for key in former_dispute_keys()} if drop_former else set()
    change = _Change(dispute_jwk(), private_keys, dropped)
    sealed = Signature.objects.exclude(evidence_sha256="").order_by("pk")
    ids = sealed.values_list("pk", flat=True)
    page = list(ids[:_PAGE])
    while page:
        for signature_id in page:
            with transaction.atomic():
                signature = sealed.filter(pk=signature_id).first()
                opens = signature is None or _rekey(signature, change)
            yield opens
        let_others_write()
        page = list(ids.filter(pk__gt=page[-1])[:_PAGE])


def _rekey(signature: Signature, change: _Change) -> bool:
    if evidence := store.find(signature, "evidence"):
        recipients = change.recipients({**evidence, "recipients": signature.recipients})
        if recipients is None:
            return False
        signature.recipients = recipients
        signature.save(update_fields=["recipients"])
    if model := store.find(signature, "model"):
        recipients = change.recipients(model)
        if recipients is None:
            return False
        if recipients != model["recipients"]:
            store.put(signature, "model", {**model, "recipients": recipients})
    return True
