"""The bytes that the log commits to. Released: changing them would fork every log."""

import hashlib
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

VERSION = 1
SALT_SIZE = 32
# Of a fixed size, or bytes could move between the salt and the body under one commitment.
SALT_PATTERN = "^([0-9a-f]{64})?$"


class RecordType(StrEnum):
    USE_REQUESTED = "use.requested"
    USE_CONCLUDED = "use.concluded"
    CONSENT_GIVEN = "consent.given"
    CONSENT_WITHDRAWN = "consent.withdrawn"
    CERTIFICATE_ISSUED = "certificate.issued"
    CERTIFICATE_REVOKED = "certificate.revoked"
    SIGNATURE_MADE = "signature.made"
    DOCUMENT_COMPLETED = "document.completed"
    EVIDENCE_SHARED = "evidence.shared"
    MANIFEST_ISSUED = "manifest.issued"
    MANIFEST_REVOKED = "manifest.revoked"
    SERVICE_APPLIED = "service.applied"
    SERVICE_INSPECTED = "service.inspected"
    SERVICE_SUSPENDED = "service.suspended"
    SERVICE_RESUMED = "service.resumed"
    SERVICE_UNREACHABLE = "service.unreachable"
    SERVICE_REACHABLE = "service.reachable"
    CONTROL_CHANGED = "control.changed"
    STAFF_ACTION = "staff.action"
    BODIES_ERASED = "bodies.erased"


# These are about a person. Every other body holds only opaque ids, and stays for good.
ERASABLE = frozenset(
    {
        RecordType.USE_REQUESTED,
        RecordType.USE_CONCLUDED,
        RecordType.CONSENT_GIVEN,
        RecordType.CONSENT_WITHDRAWN,
        RecordType.CONTROL_CHANGED,
    }
)


class Entry(NamedTuple):
    index: int  # type: ignore[assignment]
    type: str
    time: str
    body: str  # Empty if it was erased.


def encode_body(body: Mapping[str, object]) -> str:
    """Return the body as stored. Checkers hash this text and never encode it again."""
    return json.dumps(body, sort_keys=True, separators=(",", ":"), allow_nan=False)


def encode_time(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="microseconds")[:-6] + "Z"


def commit(salt: bytes, body: str) -> str:
    """Return the salted hash that stays when the body and its salt are erased."""
    return hashlib.sha256(salt + body.encode()).hexdigest()


def leaf_hash(record_type: str, time: str, commitment: str) -> bytes:
    leaf = f"sayso-log/{VERSION}\n{record_type}\n{time}\n{commitment}\n"
    return hashlib.sha256(b"\x00" + leaf.encode()).digest()  # RFC 9162, section 2.1.1.
