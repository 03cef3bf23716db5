"""A signature that waits for the signer's key."""

import zlib
from dataclasses import dataclass
from typing import Self

from asn1crypto import core
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding

from voicesig.pades.errors import StaleRevisionError
from voicesig.pades.increments import Increment

_VERSION = 1


class _Certificates(core.SequenceOf):
    _child_spec = core.OctetString


class _Stored(core.Sequence):
    _fields = [
        ("version", core.Integer),
        ("to_sign", core.OctetString),
        ("chain", _Certificates),
        ("appended", core.OctetString),
        ("hole_start", core.Integer),
        ("hole_length", core.Integer),
        ("sha256", core.OctetString),
    ]


@dataclass(frozen=True)
class Prepared:
    to_sign: bytes  # The signed attributes, for ECDSA with SHA-256.
    chain: tuple[x509.Certificate, ...]
    increment: Increment

    def to_bytes(self) -> bytes:
        chain = [certificate.public_bytes(Encoding.DER) for certificate in self.chain]
        fields = {"version": _VERSION, "to_sign": self.to_sign, "chain": chain}
        return zlib.compress(_Stored({**fields, **vars(self.increment)}).dump(), level=1)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            fields = _Stored.load(zlib.decompress(data), strict=True).native
            if fields.pop("version") != _VERSION:
                raise ValueError("Another release wrote this.")
            chain = tuple(map(x509.load_der_x509_certificate, fields.pop("chain")))
            return cls(fields.pop("to_sign"), chain, Increment(**fields))
        except (ValueError, TypeError, zlib.error):
            raise StaleRevisionError("The prepared signature cannot be read. Sign again.") from None
