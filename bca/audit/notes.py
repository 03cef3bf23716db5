"""Checkpoints as signed notes (c2sp.org/tlog-checkpoint), and the keys that sign them."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from bca.audit.errors import Fault, TamperedError, UncheckableError
from bca.protocol.errors import UncertifiedSenderError
from bca.protocol.trust import LOG_PREFIX, Roots, certified_name

_ED25519 = b"\x01"
_KEY_ID_SIZE = 4
_BASE64 = r"(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?"
_NOTE = re.compile(
    r"(?P<text>(?P<origin>[!-~]+)\n(?P<size>[1-9][0-9]{0,18})\n(?P<root>[A-Za-z0-9+/]{43}=)\n)\n"
    rf"(?P<signatures>(?:— \S+ {_BASE64}\n){{1,100}})"
)


@dataclass(frozen=True, slots=True)
class Checkpoint:
    origin: str
    size: int
    root: bytes


@dataclass(frozen=True, slots=True)
class LogKey:
    public: Ed25519PublicKey
    chain: list[x509.Certificate]

    def require_certified(self, origin: str, roots: Roots) -> None:
        # A checkpoint has no date, and must outlast its key's certificate.
        issued = max(each.not_valid_before_utc for each in self.chain)
        try:
            holder = certified_name(self.chain, roots=roots, role=LOG_PREFIX, at=issued)
        except UncertifiedSenderError:
            raise UncheckableError("The trusted root did not certify this log's key.") from None
        if holder != origin:
            raise TamperedError(Fault.BAD_CHECKPOINT, "Another log's key signed this checkpoint.")


def read_key(chain_pem: str) -> LogKey:
    try:
        chain = x509.load_pem_x509_certificates(chain_pem.encode())
        if isinstance(public := chain[0].public_key(), Ed25519PublicKey):
            return LogKey(public, chain)
    except (ValueError, UnsupportedAlgorithm, x509.InvalidVersion):
        pass
    raise TamperedError(Fault.BAD_CHECKPOINT, "The certificate of the log's key is damaged.")


def sign(checkpoint: Checkpoint, key: Ed25519PrivateKey) -> str:
    text = f"{checkpoint.origin}\n{checkpoint.size}\n{b64encode(checkpoint.root).decode()}\n"
    signature = _key_id(checkpoint.origin, key.public_key()) + key.sign(text.encode())
    return f"{text}\n— {checkpoint.origin} {b64encode(signature).decode()}\n"


def verifier_key(origin: str, key: Ed25519PublicKey) -> str:
    """Return the key as witnesses and other logs' tools are configured with it."""
    encoded = b64encode(_ED25519 + key.public_bytes_raw()).decode()
    return f"{origin}+{_key_id(origin, key).hex()}+{encoded}"


def as_saved(content: bytes) -> str:
    """Undo what mail and editors do to a note's line ends."""
    lines = content.decode("utf-8-sig", "replace").strip().splitlines()
    return "".join(f"{line.strip()}\n" for line in lines)


def claimed(note: str) -> Checkpoint:
    """Return what a note says, whoever signed it."""
    parts = _parse(note)
    return Checkpoint(parts["origin"], int(parts["size"]), b64decode(parts["root"]))


def signer_of(note: str, keys: Iterable[LogKey]) -> LogKey:
    """Signatures by other keys, such as a witness's, are passed over."""
    parts = _parse(note)
    origin, lines = parts["origin"], (line.split(" ") for line in parts["signatures"].splitlines())
    signatures = [b64decode(signature) for _, name, signature in lines if name == origin]
    for key in keys:
        for signature in signatures:
            if signature.startswith(_key_id(origin, key.public)):
                try:
                    key.public.verify(signature[_KEY_ID_SIZE:], parts["text"].encode())
                except InvalidSignature:
                    break
                return key
    raise TamperedError(Fault.BAD_CHECKPOINT, "A checkpoint is not signed by the log's key.")


def open_checkpoint(note: str, keys: Iterable[LogKey], *, roots: Roots) -> Checkpoint:
    checkpoint = claimed(note)
    signer_of(note, keys).require_certified(checkpoint.origin, roots)
    return checkpoint


def _parse(note: str) -> re.Match[str]:
    if parts := _NOTE.fullmatch(note):
        return parts
    raise TamperedError(Fault.BAD_CHECKPOINT, "A checkpoint is damaged.")


def _key_id(name: str, key: Ed25519PublicKey) -> bytes:
    return sha256(f"{name}\n".encode() + _ED25519 + key.public_bytes_raw()).digest()[:_KEY_ID_SIZE]
