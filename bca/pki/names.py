"""Subject names that every validator can compare."""

import hashlib
from collections.abc import Sequence

from asn1crypto import x509 as asn1_x509
from cryptography import x509
from cryptography.x509 import NameOID

from bca.protocol.signers import SignerFacts

_MAX_COMMON_NAME_BYTES = 64
_CUT = "..."


def subject(common_name: str, units: Sequence[str], *more: x509.NameAttribute[str]) -> x509.Name:
    return x509.Name(
        [
            *(x509.NameAttribute(NameOID.ORGANIZATIONAL_UNIT_NAME, unit) for unit in units),
            x509.NameAttribute(NameOID.COMMON_NAME, common_name),
            *more,
        ]
    )


def units_of(name: x509.Name) -> list[str]:
    units = name.get_attributes_for_oid(NameOID.ORGANIZATIONAL_UNIT_NAME)
    return [str(unit.value) for unit in units]


def signer_subject(facts: SignerFacts, units: Sequence[str]) -> x509.Name:
    """Name a person as nearly as a subject can. The certificate holds the exact name elsewhere."""
    candidates = (_shorten(_drop_barred(text)) for text in (facts.name, facts.email))
    common_name = next((text for text in candidates if text and _is_comparable(text)), "Signer")
    # Keeps apart two people of one name.
    number = hashlib.sha256(facts.subject_id.encode()).hexdigest()[:32]
    return subject(common_name, units, x509.NameAttribute(NameOID.SERIAL_NUMBER, number))


def _is_comparable(text: str) -> bool:
    """RFC 4518 bars characters newer than Unicode 3.2, and most text that runs both ways."""
    try:
        return bool(asn1_x509.Name.build({"common_name": text}).hashable)
    except ValueError:
        return False


def _drop_barred(text: str) -> str:
    if text.isprintable() and _is_comparable(text):
        return text.strip()
    printable = (char for char in text if char.isspace() or char.isprintable())
    kept = (char for char in printable if char.isspace() or _is_comparable(char))
    return " ".join("".join(kept).split())


def _shorten(text: str) -> str:
    encoded = text.encode()
    if len(encoded) <= _MAX_COMMON_NAME_BYTES:
        return text
    start = encoded[: _MAX_COMMON_NAME_BYTES - len(_CUT)].decode(errors="ignore").rstrip()
    # Right-to-left text may not end in full stops.
    return start + _CUT if _is_comparable(start + _CUT) else start
