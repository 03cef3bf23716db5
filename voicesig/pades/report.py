"""What validation says about a PDF."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from cryptography import x509

from voicesig.pades.binding import Binding


class Status(StrEnum):
    VALID = "valid"
    INVALID = "invalid"
    INDETERMINATE = "indeterminate"


@dataclass(frozen=True)
class SignatureReport:
    """One signature. Unless it is valid, everything here is only what the file claims."""

    field: str
    status: Status
    reasons: tuple[str, ...]  # Why it is not valid.
    certificate: x509.Certificate | None = None
    signed_at: datetime | None = None  # By the timestamp, never by the signer's clock.
    binding: Binding | None = None  # On a person's signature.
    audited_sha256: str | None = None  # On the seal of an audit certificate: the final PDF's hash.


@dataclass(frozen=True)
class PdfReport:
    status: Status
    reasons: tuple[str, ...]  # Why it is not valid, beyond each signature's own reasons.
    signatures: tuple[SignatureReport, ...] = ()  # In the order of signing.
    unsigned_fields: tuple[str, ...] = ()
    archived_at: datetime | None = None  # The document timestamp that makes it B-LTA.

    @property
    def audited_sha256(self) -> str | None:
        """The hash of the PDF that this audit certificate is about. None for any other file."""
        return self.signatures[0].audited_sha256 if len(self.signatures) == 1 else None
