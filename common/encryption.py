"""Encryption at rest, under the instance's data keys."""

import hashlib
import os
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.conf import settings
from django.db import models

from common.errors import SaysoError

_FORMAT = b"\x01"
_HEADER_SIZE = 5  # The format byte and the key id.
_NONCE_SIZE = 12


class UndecryptableError(SaysoError):
    code = "undecryptable"
    status = 500


def data_key_id(key: bytes) -> bytes:
    return hashlib.sha256(key).digest()[: _HEADER_SIZE - 1]


def _header(key: bytes) -> bytes:
    return _FORMAT + data_key_id(key)


def current_header() -> bytes:
    """How every value starts that is under the key in use."""
    return _header(settings.DATA_KEYS[0])


def encrypt(plaintext: bytes, *, context: str) -> bytes:
    """Encrypt under the first data key. The result opens only in the same context."""
    key = settings.DATA_KEYS[0]
    header, nonce = _header(key), os.urandom(_NONCE_SIZE)
    return header + nonce + AESGCM(key).encrypt(nonce, plaintext, header + context.encode())


def decrypt(sealed: bytes, *, context: str) -> bytes:
    header, rest = sealed[:_HEADER_SIZE], sealed[_HEADER_SIZE:]
    keys = {_header(key): key for key in settings.DATA_KEYS}
    try:
        cipher = AESGCM(keys[header])
        return cipher.decrypt(rest[:_NONCE_SIZE], rest[_NONCE_SIZE:], header + context.encode())
    except (KeyError, InvalidTag, ValueError):
        raise UndecryptableError(f"This instance's keys do not open a stored {context}.") from None


class EncryptedBytesField(models.BinaryField[bytes, bytes]):
    """Bytes that the database only ever sees encrypted. `context` is part of the stored format."""

    def __init__(self, *args: Any, context: str, **kwargs: Any) -> None:
        self.context = context
        super().__init__(*args, **kwargs)

    def deconstruct(self) -> Any:
        name, path, args, kwargs = super().deconstruct()
        return name, path, args, {**kwargs, "context": self.context}

    def get_prep_value(self, value: Any) -> bytes | None:
        return None if value is None else encrypt(value, context=self.context)

    def from_db_value(self, value: bytes | None, *_: object) -> bytes | None:
        return None if value is None else decrypt(bytes(value), context=self.context)
