"""Sayso's signed attributes. Signed documents hold them, so their layout never changes."""

from dataclasses import dataclass

from asn1crypto import cms, core

from bca.pki.cms import Attributes
from bca.protocol import oids


@dataclass(frozen=True)
class Binding:
    """Ties a person's signature to the original, and to the evidence and verdict if by voice."""

    original_sha256: str
    original_length: int
    evidence_sha256: str | None
    verdict_sha256: str | None


class _Binding(core.Sequence):
    _fields = [
        ("original_sha256", core.OctetString),
        ("original_length", core.Integer),
        ("evidence_sha256", core.OctetString, {"implicit": 0, "optional": True}),
        ("verdict_sha256", core.OctetString, {"implicit": 1, "optional": True}),
    ]


def binding_attribute(binding: Binding) -> Attributes:
    fields = {
        name: _sha256(value) if isinstance(value, str) else value
        for name, value in vars(binding).items()
        if value is not None
    }
    return {oids.SIGNATURE_BINDING: _Binding(fields)}


def audited_attribute(document_sha256: str) -> Attributes:
    return {oids.AUDITED_DOCUMENT: core.OctetString(_sha256(document_sha256))}


def read_binding(attributes: cms.CMSAttributes) -> Binding | None:
    encoded = _find(attributes, oids.SIGNATURE_BINDING)
    if encoded is None:
        return None
    fields = _Binding.load(encoded, strict=True).native
    return Binding(
        original_sha256=fields["original_sha256"].hex(),
        original_length=fields["original_length"],
        evidence_sha256=_hex(fields["evidence_sha256"]),
        verdict_sha256=_hex(fields["verdict_sha256"]),
    )


def read_audited(attributes: cms.CMSAttributes) -> str | None:
    encoded = _find(attributes, oids.AUDITED_DOCUMENT)
    return None if encoded is None else _hex(core.OctetString.load(encoded, strict=True).native)


def bears_sayso_signature(pdf: bytes) -> bool:
    """Tell a damaged file of ours from a stranger's, without parsing it."""
    arc = core.ObjectIdentifier(oids.ARC).contents.hex()
    return arc.upper().encode() in pdf or arc.encode() in pdf


def _find(attributes: cms.CMSAttributes, oid: str) -> bytes | None:
    found = [each["values"] for each in attributes or () if each["type"].dotted == oid]
    if not found:
        return None
    ((value,),) = found
    return bytes(value.dump())


def _hex(digest: bytes | None) -> str | None:
    return None if digest is None else digest.hex()


def _sha256(hexadecimal: str) -> bytes:
    digest = bytes.fromhex(hexadecimal)
    if len(digest) != 32:
        raise ValueError("A SHA-256 hash has 32 bytes.")
    return digest
