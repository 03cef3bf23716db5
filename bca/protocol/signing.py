"""Signing and opening messages as ES256 JWS."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, TypeVar, cast

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from joserfc import jws
from joserfc.errors import JoseError
from joserfc.jwk import ECKey

from bca.protocol.errors import ExpiredMessageError, ForgedMessageError, WrongAudienceError
from bca.protocol.messages import Message
from bca.protocol.trust import Roots, certified_name

CLOCK_SKEW_S = 30

M = TypeVar("M", bound=Message)

_registry = jws.JWSRegistry(algorithms=["ES256"])
_registry.max_header_length = 8192  # Room for a chain that crosses to an earlier root.


def new_private_key() -> bytes:
    return ECKey.generate_key("P-256").as_pem(private=True)


@lru_cache(maxsize=32)
def _load_key(pem: bytes) -> ECKey:
    return ECKey.import_key(pem)


def signing_key(private_key: bytes) -> ec.EllipticCurvePrivateKey:
    """Return the key in the form that signs certificates and requests for them."""
    return cast("ec.EllipticCurvePrivateKey", _load_key(private_key).private_key)


def public_jwk(private_key: bytes) -> dict[str, Any]:
    key = _load_key(private_key)
    return {**key.as_dict(private=False), "kid": key.thumbprint()}


def thumbprint(jwk: dict[str, Any]) -> str:
    """RFC 7638. A key's own `kid` is whatever its holder chose."""
    return ECKey.import_key(jwk).thumbprint()


@dataclass(frozen=True)
class Signer:
    private_key: bytes  # PEM.
    chain: Sequence[x509.Certificate] = ()  # Leaf first, without the root.

    def sign(self, message: Message) -> str:
        key = _load_key(self.private_key)
        header: dict[str, Any] = {"alg": "ES256", "typ": message.typ, "kid": key.thumbprint()}
        if self.chain:
            der = (certificate.public_bytes(Encoding.DER) for certificate in self.chain)
            header["x5c"] = [base64.b64encode(each).decode() for each in der]
        return jws.serialize_compact(header, message.model_dump_json(), key, registry=_registry)


def message_sha256(token: str) -> str:
    """Hash what was signed. The signature is left out, as anyone can re-encode an ECDSA one."""
    return hashlib.sha256(token.rpartition(".")[0].encode()).hexdigest()


def is_of_kind(token: str, kind: type[Message]) -> bool:
    """Tell what a message claims to be, in order to choose how to open it."""
    with suppress(ForgedMessageError), _refusing_malformed(kind):
        header = jws.extract_compact(token.encode(), registry=_registry).protected
        return bool(header["typ"] == kind.typ)
    return False


def chain_of(token: str) -> list[x509.Certificate]:
    """Return the chain in a message's header, leaf first. Opening the message is what checks it."""
    header = jws.extract_compact(token.encode(), registry=_registry).protected
    return [x509.load_der_x509_certificate(base64.b64decode(each)) for each in header["x5c"]]


def read_unverified(token: str, kind: type[M]) -> M:
    """Read a message that names its own key or sender, in order to open it by that."""
    with _refusing_malformed(kind):
        signed = jws.extract_compact(token.encode(), registry=_registry)
        return kind.model_validate_json(signed.payload)


def open_with_key(
    token: str, kind: type[M], *, jwk: dict[str, Any], issuer: str, audience: str, now: datetime
) -> M:
    with _refusing_malformed(kind):
        key = ECKey.import_key(jwk)
    return _open(token, kind, key=key, issuer=issuer, audience=audience, now=now)


def open_certified(
    token: str, kind: type[M], *, roots: Roots, role: str, audience: str, now: datetime
) -> M:
    """Open a message whose header carries the sender's certificate chain."""
    with _refusing_malformed(kind):
        chain = chain_of(token)
        issuer = certified_name(chain, roots=roots, role=role, at=now)
        pem = chain[0].public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
        key = _load_key(pem)
    return _open(token, kind, key=key, issuer=issuer, audience=audience, now=now)


def _open(token: str, kind: type[M], *, key: ECKey, issuer: str, audience: str, now: datetime) -> M:
    with _refusing_malformed(kind):
        signed = jws.deserialize_compact(token, key, registry=_registry)
        message = kind.model_validate_json(signed.payload)
    name = _in_words(kind)
    if signed.protected.get("typ") != kind.typ or message.iss != issuer:
        raise ForgedMessageError(f"This {name} is of another kind, or not from its signer.")
    if message.aud != audience:
        raise WrongAudienceError(f"This {name} is meant for someone else.")
    if not message.iat - CLOCK_SKEW_S <= now.timestamp() < message.exp:
        raise ExpiredMessageError(f"This {name} has expired, or is not valid yet.")
    return message


def _in_words(kind: type[Message]) -> str:
    return kind.typ.removeprefix("sayso-").removesuffix("+jwt").replace("-", " ")


@contextmanager
def _refusing_malformed(kind: type[Message]) -> Iterator[None]:
    # The header is parsed before any signature is checked, so it can hold any JSON at all.
    try:
        yield
    except (
        JoseError,
        ValueError,
        LookupError,
        TypeError,
        RecursionError,
        UnsupportedAlgorithm,
        x509.InvalidVersion,
    ):
        name = _in_words(kind)
        raise ForgedMessageError(f"This is not a correctly signed {name}.") from None
