"""Root keys as a file: one encrypted PKCS#8 block for each, which OpenSSL reads too."""

import os
import re
from collections.abc import Sequence

from asn1crypto import keys, pem
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, padding, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC

from common.errors import SaysoError

RootKeys = Sequence[ec.EllipticCurvePrivateKey]

MIN_PASSPHRASE_LENGTH = 12
MAX_FILE_BYTES = 64 * 1024

_ITERATIONS = 600_000
_LABEL = "ENCRYPTED PRIVATE KEY"
_BLOCK = re.compile(f"-----BEGIN {_LABEL}-----.*?-----END {_LABEL}-----".encode(), re.DOTALL)


class BadRootKeyError(SaysoError):
    code = "bad_root_key"


def lock_keys(root_keys: RootKeys, passphrase: str) -> bytes:
    if len(passphrase) < MIN_PASSPHRASE_LENGTH:
        raise BadRootKeyError(f"Choose a passphrase of {MIN_PASSPHRASE_LENGTH} characters or more.")
    return b"".join(_lock(key, passphrase.encode()) for key in root_keys)


def unlock_keys(content: bytes, passphrase: str) -> RootKeys:
    blocks = _BLOCK.findall(content) if len(content) <= MAX_FILE_BYTES else []
    if not blocks:
        raise BadRootKeyError("This is not a root key file: it holds no encrypted key in PEM form.")
    try:
        found = [serialization.load_pem_private_key(each, passphrase.encode()) for each in blocks]
    except (ValueError, TypeError, UnsupportedAlgorithm):
        raise BadRootKeyError("The passphrase is wrong, or the root key file is damaged.") from None
    return [key for key in found if isinstance(key, ec.EllipticCurvePrivateKey)]


def _lock(key: ec.EllipticCurvePrivateKey, passphrase: bytes) -> bytes:
    """PBES2 (RFC 8018). The library's own stretches a passphrase by only 2,048 rounds."""
    salt, iv = os.urandom(16), os.urandom(16)
    secret = PBKDF2HMAC(hashes.SHA256(), 32, salt, _ITERATIONS).derive(passphrase)
    plain = key.private_bytes(
        serialization.Encoding.DER, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    padder = padding.PKCS7(algorithms.AES256.block_size).padder()
    encryptor = Cipher(algorithms.AES256(secret), modes.CBC(iv)).encryptor()
    encrypted = encryptor.update(padder.update(plain) + padder.finalize()) + encryptor.finalize()
    stretching = {
        "salt": {"specified": salt},
        "iteration_count": _ITERATIONS,
        "prf": {"algorithm": "sha256"},
    }
    scheme = {
        "key_derivation_func": {"algorithm": "pbkdf2", "parameters": stretching},
        "encryption_scheme": {"algorithm": "aes256_cbc", "parameters": iv},
    }
    info = {
        "encryption_algorithm": {"algorithm": "pbes2", "parameters": scheme},
        "encrypted_data": encrypted,
    }
    return bytes(pem.armor(_LABEL, keys.EncryptedPrivateKeyInfo(info).dump()))
