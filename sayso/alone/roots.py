"""Reading the roots that a verifier is told to trust."""

from collections.abc import Iterable
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.serialization import Encoding

from bca.protocol.trust import is_demo_root
from sayso.address import ConfigurationError

_MAX_BYTES = 1024 * 1024


def read_roots(files: Iterable[Path]) -> str:
    """Return every root in these files, once each, as PEM."""
    roots = dict.fromkeys(root for file in files for root in _read(file))
    if len({is_demo_root(root) for root in roots}) > 1:
        raise ConfigurationError("A verifier cannot trust both a demo's root and a real one.")
    return "".join(root.public_bytes(Encoding.PEM).decode() for root in roots)


def _read(file: Path) -> list[x509.Certificate]:
    with file.open("rb") as opened:
        content = opened.read(_MAX_BYTES)
    try:
        certificates = x509.load_pem_x509_certificates(content)
        for certificate in certificates:
            certificate.verify_directly_issued_by(certificate)
    except (ValueError, TypeError, InvalidSignature, x509.InvalidVersion):
        raise ConfigurationError(
            f"{file} does not hold root certificates in PEM. An authority's are at /bca/root.pem."
        ) from None
    return certificates
