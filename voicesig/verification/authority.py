"""The authority's certificates and revocation lists, as a bundle carries them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import product

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm

from bca.pki.profiles import DOCUMENT_SIGNING, fellow_roots, is_bca_root
from bca.protocol.signing import chain_of
from voicesig.pades import SignatureReport
from voicesig.pades.paths import find_path
from voicesig.pades.revocation import RevocationData
from voicesig.verification.bundle import Bundle

_UNREADABLE = (ValueError, TypeError, UnsupportedAlgorithm, x509.InvalidVersion)


@dataclass(frozen=True, slots=True)
class Authority:
    roots: Sequence[x509.Certificate]  # From whoever is checking, and never from the bundle.
    chain: Sequence[x509.Certificate]  # Empty if it is missing or damaged.
    crls: tuple[bytes, ...]

    def roots_of(self, signature: SignatureReport) -> tuple[x509.Certificate, ...]:
        """Return the trusted roots of the signer's own authority, which may have had several."""
        if not ((signer := signature.certificate) and (at := signature.signed_at)):
            return ()
        roots = [root for root in self.roots if is_bca_root(root)]
        path = find_path(signer, self.chain, roots=roots, purpose=DOCUMENT_SIGNING, at=at)
        return tuple(fellow_roots(path[-1], roots)) if path else ()

    def had_revoked_sender(
        self, token: str, roots: Sequence[x509.Certificate], *, at: datetime
    ) -> bool:
        """Of a message that has already been opened under `roots`."""
        sent = chain_of(token)
        return any(
            standing.revoked_at and standing.revoked_at <= at
            for certificate, issuer in product(sent, [*sent, *roots])
            for standing in RevocationData(self.crls).about(certificate, issuer)
        )

    @property
    def signed_every_crl(self) -> bool:
        """An altered list would otherwise be passed over in silence, with its revocations."""
        return all(self._signed(der) for der in self.crls)

    def _signed(self, der: bytes) -> bool:
        try:
            crl = x509.load_der_x509_crl(der)
            issuers = [each for each in (*self.roots, *self.chain) if each.subject == crl.issuer]
            return any(crl.is_signature_valid(each.public_key()) for each in issuers)  # type: ignore[arg-type]
        except _UNREADABLE:
            return False


def authority_in(bundle: Bundle, roots: Sequence[x509.Certificate]) -> Authority:
    try:
        chain = x509.load_pem_x509_certificates(bundle.chain or b"")
    except _UNREADABLE:
        chain = []
    return Authority(roots, chain, bundle.crls)
