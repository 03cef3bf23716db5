"""Signing and opening messages as ES256 JWS."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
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
_registry.max_header_length = 4096  # Room for a chain of two certificates.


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
        header = jws.extract_compact(token.encode(), registry=_registry).protected
        chain = [x509.load_der_x509_certificate(base64.b64decode(each)) for each in header["x5c"]]
        issuer = certified_name(chain, roots=roots, role=role, at=now)
        pem = chain[0].public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
        key = _load_key(pem)
    return _open(token, kind, key=key, issuer=issuer, audience=audience, now=now)


def _open(token: str, kind: type[M], *, key: ECKey, issuer: str, audience: str, now: datetime) -> M:
    with _refusing_malformed(kind):
        signed = jws.deserialize_compact(token, key, registry=_registry)
        message = kind.model_validate_json(signed.payload)
    name = kind.__name__.lower()
    if signed.protected.get("typ") != kind.typ or message.iss != issuer:
        raise ForgedMessageError(f"This is not a {name} from its signer.")
    if message.aud != audience:
        raise WrongAudienceError(f"This {name} is meant for someone else.")
    if not message.iat - CLOCK_SKEW_S <= now.timestamp() < message.exp:
        raise ExpiredMessageError(f"This {name} has expired, or is not valid yet.")
    return message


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
        name = kind.__name__.lower()
        raise ForgedMessageError(f"This is not a correctly signed {name}.") from None
