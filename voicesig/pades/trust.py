"""What signing needs from the authority."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec

from voicesig.pades.revocation import RevocationData

Seal = tuple[ec.EllipticCurvePrivateKey, tuple[x509.Certificate, ...]]  # A key and its chain.


class Timestamper(Protocol):
    def stamp(self, sha256: bytes) -> bytes:
        """Return an RFC 3161 token, or raise TimestampUnavailableError."""


class OutsideRoots(Protocol):
    """The authorities, other than the BCA, whose timestamps this instance accepts."""

    @property
    def roots(self) -> Sequence[x509.Certificate]: ...

    @property
    def intermediates(self) -> Sequence[x509.Certificate]: ...

    def revocation_data(self, path: Sequence[x509.Certificate]) -> RevocationData:
        """Return today's status of a path, or raise TimestampUnavailableError."""


@dataclass(frozen=True)
class Trust:
    """Take a new one for each signature, as its revocation lists age."""

    root: x509.Certificate
    chain: tuple[x509.Certificate, ...]  # The authorities between the root and its signers.
    root_crl: bytes
    issuing_crl: bytes
    issuing_crl_since: Callable[[datetime], bytes]  # The same list, in force from that moment.
    timestamper: Timestamper
    status_of_unrevoked: Callable[[x509.Certificate], bytes | None]  # An OCSP answer.
    seal: Callable[[], Seal]  # Fetched only for an audit certificate.
    outside: OutsideRoots | None = None

    @property
    def crls(self) -> tuple[bytes, ...]:
        """All that the BCA has revoked, as DER."""
        return (self.root_crl, self.issuing_crl)

    @property
    def roots(self) -> tuple[x509.Certificate, ...]:
        """What `validate` must be given to accept this instance's documents."""
        return (self.root, *(self.outside.roots if self.outside else ()))
