"""Sealed evidence: its two plaintexts, and the JWE (General JSON) that each travels in.

joserfc does the cryptography one step at a time. Its whole-message calls keep the content key to
themselves, and adding a recipient and opening by an exported key both need it.
"""

import base64
import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self, cast

from cryptography.exceptions import UnsupportedAlgorithm
from joserfc.errors import JoseError
from joserfc.jwa import JWEKeyAgreement
from joserfc.jwe import GeneralJSONEncryption, JWERegistry, Recipient
from joserfc.jwk import ECKey
from joserfc.util import json_b64encode, urlsafe_b64decode, urlsafe_b64encode
from pydantic import BaseModel, ConfigDict, Field

from common.errors import SaysoError

VERSION = 1
MAX_HOLDERS = 256  # A seal's first recipients, and all who are added later.

Jwk = Mapping[str, Any]
Jwe = dict[str, Any]

_DAMAGED = "This is not sealed evidence, or it is damaged."
_PROTECTED = {"enc": "A256GCM"}
_registry = JWERegistry(algorithms=["ECDH-ES+A256KW", "A256GCM"])
_AGREEMENT = cast("JWEKeyAgreement", _registry.get_alg("ECDH-ES+A256KW"))
_CIPHER = _registry.get_enc("A256GCM")


class BadEvidenceError(SaysoError):
    code = "bad_evidence"


class BadRecipientError(SaysoError):
    code = "bad_recipient"


class WrongKeyError(SaysoError):
    code = "wrong_evidence_key"


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """What the parties and the dispute key can open."""

    recording: bytes = field(repr=False)  # The WAV file, as uploaded.
    statement: str  # JSON.
    certificate: bytes  # DER.

    def to_bytes(self) -> bytes:
        return _pack(
            recording=self.recording, statement=self.statement, certificate=self.certificate
        )

    @classmethod
    def from_bytes(cls, plaintext: bytes) -> Self:
        with _unpacked(plaintext) as fields:
            return cls(
                recording=base64.b64decode(fields["recording"], validate=True),
                statement=str.encode(fields["statement"]).decode(),
                certificate=base64.b64decode(fields["certificate"], validate=True),
            )


@dataclass(frozen=True, slots=True, kw_only=True)
class SaltedModel:
    """What only the signer and the dispute key can open."""

    voiceprint: bytes = field(repr=False)
    salt: bytes = field(repr=False)  # Without it, the commitment says nothing about a voice.

    SALT_BYTES = 32

    @property
    def commitment(self) -> str:
        return hashlib.sha256(self.salt + self.voiceprint).hexdigest()

    def to_bytes(self) -> bytes:
        return _pack(voiceprint=self.voiceprint, salt=self.salt)

    @classmethod
    def from_bytes(cls, plaintext: bytes) -> Self:
        with _unpacked(plaintext) as fields:
            salt = base64.b64decode(fields["salt"], validate=True)
            if len(salt) != cls.SALT_BYTES:
                raise ValueError("the commitment would split in more than one way")
            return cls(voiceprint=base64.b64decode(fields["voiceprint"], validate=True), salt=salt)


def _base64url(length: int | None = None) -> Any:
    return Field(pattern=r"^[A-Za-z0-9_-]+$", min_length=length, max_length=length)


class _Exact(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class _PublicKey(_Exact):
    model_config = ConfigDict(extra="ignore")  # WebCrypto adds `ext` and `key_ops`.

    kty: Literal["EC"]
    crv: Literal["P-256"]
    x: Annotated[str, _base64url(43)]
    y: Annotated[str, _base64url(43)]
    d: None = Field(default=None, exclude=True)


class _Header(_Exact):
    alg: Literal["ECDH-ES+A256KW"]
    kid: Annotated[str, _base64url(43)]
    epk: _PublicKey


class _Entry(_Exact):
    header: _Header
    encrypted_key: Annotated[str, _base64url(54)]


class _Envelope(_Exact):
    protected: Literal["eyJlbmMiOiJBMjU2R0NNIn0"]  # {"enc":"A256GCM"}
    iv: Annotated[str, _base64url(16)]
    ciphertext: Annotated[str, _base64url()]
    tag: Annotated[str, _base64url(22)]
    recipients: Annotated[list[_Entry], Field(max_length=MAX_HOLDERS)]


def parse_jwe(text: bytes) -> Jwe:
    """Read a JWE from an untrusted file."""
    with _refusing(BadEvidenceError(_DAMAGED)):
        # Counted first, as millions of tiny values would take far more memory than their text.
        if text.count(b",") > 16 * MAX_HOLDERS:
            raise ValueError("too many values")
        return _Envelope.model_validate_json(text).model_dump()


def key_id(jwk: Jwk) -> str:
    """The RFC 7638 thumbprint. Refuses anything but a public key on P-256."""
    return _public_key(jwk).thumbprint()


def evidence_sha256(jwe: Jwe) -> str:
    """Hash all but `recipients`, so that a party can be added after the signature."""
    sealed = _envelope(jwe)
    parts = (sealed.protected, sealed.iv, sealed.ciphertext, sealed.tag)
    return hashlib.sha256(".".join(parts).encode()).hexdigest()


def encrypt(plaintext: bytes, recipients: Sequence[Jwk]) -> Jwe:
    secret, iv, protected = (
        _CIPHER.generate_cek(),
        _CIPHER.generate_iv(),
        json_b64encode(_PROTECTED),
    )
    ciphertext, tag = _CIPHER.encrypt(plaintext, secret, iv, protected)
    distinct = {key_id(jwk): jwk for jwk in recipients}
    return {
        "protected": protected.decode(),
        "recipients": [_wrap(secret, jwk) for jwk in distinct.values()],
        "iv": urlsafe_b64encode(iv).decode(),
        "ciphertext": urlsafe_b64encode(ciphertext).decode(),
        "tag": urlsafe_b64encode(tag).decode(),
    }


def content_key(jwe: Jwe, *, holder_key: bytes) -> bytes:
    """Unwrap the key to one JWE with a recipient's private key, in PEM."""
    with _refusing(WrongKeyError("This is not an unencrypted P-256 private key in PEM form.")):
        holder = ECKey.import_key(holder_key)
        if not holder.is_private:
            raise ValueError("a public key")
    kid = holder.thumbprint()
    for entry in _envelope(jwe).recipients:
        if entry.header.kid == kid:
            recipient = Recipient(_blank_message(), entry.header.model_dump(), holder)
            with _refusing(WrongKeyError("The evidence names this key, but it does not open it.")):
                wrapping_key = _AGREEMENT.decrypt_agreed_upon_key(_CIPHER, recipient)
                wrapped = urlsafe_b64decode(entry.encrypted_key.encode())
                return _AGREEMENT.unwrap_cek_with_auk(wrapped, wrapping_key)
    raise WrongKeyError("The evidence was not encrypted for this key.")


def decrypt(jwe: Jwe, secret: bytes) -> bytes:
    """Open a JWE with its content key."""
    sealed = _envelope(jwe)
    with _refusing(WrongKeyError("This key does not open the evidence.")):
        iv, ciphertext, tag = (
            urlsafe_b64decode(part.encode()) for part in (sealed.iv, sealed.ciphertext, sealed.tag)
        )
        return _CIPHER.decrypt(ciphertext, tag, secret, iv, sealed.protected.encode())


def recipient_for(jwe: Jwe, *, holder_key: bytes, jwk: Jwk) -> dict[str, Any]:
    """Make a new entry for `recipients`, by which the holder of `jwk` can open it too."""
    return _wrap(content_key(jwe, holder_key=holder_key), jwk)


def check_recipient(entry: object, jwk: Jwk) -> dict[str, Any]:
    """Return a tidy copy of an entry made elsewhere. Only its recipient can tell if it opens."""
    with _refusing(BadRecipientError("This is not an ECDH-ES+A256KW recipient entry.")):
        checked = _Entry.model_validate(entry)
    _public_key(checked.header.epk.model_dump())
    if checked.header.kid != key_id(jwk):
        raise BadRecipientError("This recipient entry was made for another key.")
    return checked.model_dump()


def _wrap(secret: bytes, jwk: Jwk) -> dict[str, Any]:
    key = _public_key(jwk)
    recipient = Recipient(_blank_message(), {"alg": _AGREEMENT.name, "kid": key.thumbprint()}, key)
    _AGREEMENT.prepare_ephemeral_key(recipient)
    wrapping_key = _AGREEMENT.encrypt_agreed_upon_key(_CIPHER, recipient)
    wrapped = _AGREEMENT.wrap_cek_with_auk(secret, wrapping_key)
    return {"header": recipient.header, "encrypted_key": urlsafe_b64encode(wrapped).decode()}


def _blank_message() -> GeneralJSONEncryption:
    return GeneralJSONEncryption(dict(_PROTECTED))


def _public_key(jwk: Jwk) -> ECKey:
    with _refusing(BadRecipientError("A recipient's key must be a public P-256 JWK.")):
        return ECKey.import_key(_PublicKey.model_validate(jwk).model_dump())


def _envelope(jwe: Jwe) -> _Envelope:
    with _refusing(BadEvidenceError(_DAMAGED)):
        return _Envelope.model_validate(jwe)


def _pack(**fields: bytes | str) -> bytes:
    texts = {
        name: base64.b64encode(value).decode() if isinstance(value, bytes) else value
        for name, value in fields.items()
    }
    return json.dumps({"version": VERSION, **texts}).encode()


@contextmanager
def _unpacked(plaintext: bytes) -> Iterator[dict[str, Any]]:
    with _refusing(BadEvidenceError("The evidence opened, but its contents are damaged.")):
        fields = json.loads(plaintext)
        if fields["version"] != VERSION:
            raise BadEvidenceError("The evidence needs another version of Sayso.")
        yield fields


@contextmanager
def _refusing(refusal: SaysoError) -> Iterator[None]:
    try:
        yield
    except (JoseError, ValueError, LookupError, TypeError, RecursionError, UnsupportedAlgorithm):
        raise refusal from None
