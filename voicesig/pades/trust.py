"""What signing needs from the authority."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec

from voicesig.pades.errors import BadSignatureError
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

    own_roots: tuple[x509.Certificate, ...]  # The BCA's, oldest first, but for any revoked.
    issuers: tuple[x509.Certificate, ...]  # Every authority between a root and its signers.
    lists: Mapping[x509.Certificate, bytes]  # Of every root and issuer, as DER.
    # An issuer's list again, in force from that moment.
    list_since: Callable[[x509.Certificate, datetime], bytes]
    timestamper: Timestamper
    status_of_unrevoked: Callable[[x509.Certificate], bytes | None]  # An OCSP answer.
    seal: Callable[[], Seal]  # Fetched only for an audit certificate.
    outside: OutsideRoots | None = None

    @property
    def root(self) -> x509.Certificate:
        return self.own_roots[-1]

    @property
    def chain(self) -> tuple[x509.Certificate, ...]:
        """What it takes to check `crls`, for someone who may hold only one of the roots."""
        roots = [each for each in self.lists if each not in self.issuers]
        return (*self.issuers, *(roots if len(roots) > 1 else ()))

    @property
    def crls(self) -> tuple[bytes, ...]:
        """All that the BCA has revoked."""
        return tuple(self.lists.values())

    @property
    def roots(self) -> tuple[x509.Certificate, ...]:
        """What `validate` must be given to accept this instance's documents."""
        return (*self.own_roots, *(self.outside.roots if self.outside else ()))

    def issuer_of(self, certificate: x509.Certificate) -> x509.Certificate:
        for authority in self.lists:
            if authority.subject == certificate.issuer:
                return authority
        raise BadSignatureError("The signer's certificate is not this BCA's.")
