"""The signed attributes that tie a signature to the original, the evidence and the verdict."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Binding:
    original_sha256: str
    original_length: int
    evidence_sha256: str | None
    verdict_sha256: str | None
