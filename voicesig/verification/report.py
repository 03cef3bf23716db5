"""What verification found. Plain data, as it crosses from a worker process."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Self

from bca.audit.notes import Checkpoint
from bca.protocol.manifest import Manifest
from bca.protocol.messages import Sealed, Verdict
from bca.protocol.signers import SignerFacts

_LONGEST_QUOTE = 80
_DIRECTION_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


class Status(StrEnum):
    """From best to worst."""

    VALID = "valid"
    INDETERMINATE = "indeterminate"
    INVALID = "invalid"


class Kind(StrEnum):
    PDF = "pdf"
    BUNDLE = "bundle"
    AUDIT_CERTIFICATE = "audit_certificate"


@dataclass(frozen=True, slots=True)
class Remark:
    status: Status  # The best that the result can be, given this. VALID makes it a mere notice.
    text: str


def invalid(text: str) -> Remark:
    return Remark(Status.INVALID, text)


def indeterminate(text: str) -> Remark:
    return Remark(Status.INDETERMINATE, text)


def notice(text: str) -> Remark:
    return Remark(Status.VALID, text)


@dataclass(frozen=True, slots=True, kw_only=True)
class VoiceCheck:
    """A verdict that passed every check, and the manifest of the verifier that gave it."""

    verdict: Verdict
    sealed: Sealed
    manifest: Manifest
    has_evidence: bool
    enrolment_age: timedelta  # At the timestamp.


@dataclass(frozen=True, slots=True, kw_only=True)
class Hearing:
    """What a key brought out of the evidence. None marks a check that could not be made."""

    recording: bytes = field(repr=False)
    phrases: tuple[str, ...]
    fresh_words: bool
    words: bool | None = None
    speaker: bool | None = None
    score: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class _Judged:
    remarks: tuple[Remark, ...] = ()

    def adding(self, *remarks: Remark) -> Self:
        return replace(self, remarks=(*self.remarks, *remarks))

    @property
    def reasons(self) -> list[str]:
        return [remark.text for remark in self.remarks if remark.status != Status.VALID]

    @property
    def notices(self) -> list[str]:
        return [remark.text for remark in self.remarks if remark.status == Status.VALID]


@dataclass(frozen=True, slots=True, kw_only=True)
class Signature(_Judged):
    field: str
    trusted: bool = False  # The PDF signature holds. If not, who and when are only claims.
    signer: SignerFacts | None = None
    signed_at: datetime | None = None
    by_voice: bool | None = None  # None on a signature that Sayso did not make.
    voice: VoiceCheck | None = None
    hearing: Hearing | None = None

    @property
    def status(self) -> Status:
        return worst(remark.status for remark in self.remarks)


@dataclass(frozen=True, slots=True, kw_only=True)
class Report(_Judged):
    kind: Kind | None = None  # None if it could not be read.
    document_sha256: str | None = None  # Of the signed PDF.
    signatures: tuple[Signature, ...] = ()
    unsigned_fields: tuple[str, ...] = ()
    demo: bool = False
    checkpoint: Checkpoint | None = None  # Under which the log holds all of it.

    @property
    def status(self) -> Status:
        parts: list[Remark | Signature] = [*self.remarks, *self.signatures]
        return worst(part.status for part in parts)


def worst(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=list(Status).index, default=Status.VALID)


def printable(text: str) -> str:
    """Disarm what could forge a line, steer a terminal or turn the text around it about."""
    return "".join("\N{REPLACEMENT CHARACTER}" if _is_control(each) else each for each in text)


def quoted(name: str) -> str:
    """Fit a name from an untrusted file into a message."""
    shown = name if len(name) <= _LONGEST_QUOTE else name[:_LONGEST_QUOTE] + "…"
    return f"“{printable(shown)}”"


def _is_control(character: str) -> bool:
    return (
        unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(character) in _DIRECTION_CONTROLS
    )
