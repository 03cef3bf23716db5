"""The two kinds of key that open evidence."""

from dataclasses import dataclass, field
from typing import Literal, Protocol

from joserfc.util import urlsafe_b64decode
from pydantic import BaseModel

from bca.protocol.evidence import Jwe, WrongKeyError, content_key
from voicesig.verification.errors import BadKeyFileError

Part = Literal["evidence", "model"]


class Key(Protocol):
    @property
    def for_one_signature(self) -> bool: ...

    def content_key(self, jwe: Jwe, part: Part) -> bytes:
        """Raise `WrongKeyError` if there is none for this JWE."""


@dataclass(frozen=True, slots=True)
class _PrivateKey:
    """The dispute key, or any other recipient's."""

    pem: bytes = field(repr=False)
    for_one_signature = False

    def content_key(self, jwe: Jwe, part: Part) -> bytes:
        return content_key(jwe, holder_key=self.pem)


@dataclass(frozen=True, slots=True)
class _ExportedKeys:
    secrets: dict[Part, bytes] = field(repr=False)
    for_one_signature = True

    def content_key(self, jwe: Jwe, part: Part) -> bytes:
        if part not in self.secrets:
            raise WrongKeyError("This key does not open the evidence.")
        return self.secrets[part]


class _Secret(BaseModel):
    kty: Literal["oct"]
    kid: Part
    k: str


class _KeySet(BaseModel):
    keys: list[_Secret]


def read_key(content: bytes) -> Key:
    content = content.removeprefix(b"\xef\xbb\xbf").strip()  # As a text editor may have saved it.
    if b"PRIVATE KEY-----" in content:
        return _PrivateKey(content)
    try:
        keys = _KeySet.model_validate_json(content).keys
        return _ExportedKeys({key.kid: urlsafe_b64decode(key.k.encode()) for key in keys})
    except ValueError:
        raise BadKeyFileError(
            "The key file is neither a private key in PEM form nor a key exported from the portal."
        ) from None
