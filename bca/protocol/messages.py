"""Tickets, verdict requests and verdicts. docs/protocol.md describes them for implementers."""

import secrets
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Annotated, ClassVar, Literal, TypedDict

from pydantic import BaseModel, ConfigDict, Field

MAX_TAKES = 6
MAX_TAKE_SECONDS = 30
MAX_UPLOAD_BYTES = 16 * 1024 * 1024

Identifier = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^[\w:.-]+$")]
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Category(StrEnum):
    """What a service may do with a voice. Identification and profiling are absent on purpose."""

    ENROL = "enrol"
    VERIFY = "verify"
    SEAL = "seal"
    EXPORT = "export"
    ERASE = "erase"


class Finding(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    CANNOT_TELL = "cannot_tell"
    ABANDONED = "abandoned"  # The ticket was never spent, and now cannot be.


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)


class Message(Part):
    typ: ClassVar[str]  # In the JWS header, so that no message can stand in for another kind.

    version: Literal[1] = 1
    iss: Identifier
    aud: Identifier
    iat: int
    exp: int
    jti: Identifier


class Stamp(TypedDict):
    iat: int
    exp: int
    jti: str


def stamp(now: datetime, lifetime: timedelta) -> Stamp:
    """Return the claims that make a message fresh and unique."""
    return Stamp(
        iat=int(now.timestamp()), exp=int((now + lifetime).timestamp()), jti=secrets.token_hex(16)
    )


class Ticket(Message):
    """A consumer's leave for one use of one person's voice. `jti` is its single-use nonce."""

    typ = "sayso-ticket+jwt"

    sub: Identifier  # The person's pseudonym at this verifier.
    category: Category
    purpose: Identifier
    voiceprint: Identifier  # The one to create, score against or erase.
    prompts: Annotated[tuple[str, ...], Field(max_length=MAX_TAKES)] = ()


class VerdictRequest(Message):
    """Asks what became of a ticket, and closes it if it is still unspent."""

    typ = "sayso-verdict-request+jwt"

    ticket: Identifier
    ticket_sha256: Sha256


class Verdict(Message):
    """What a verifier found. Holds no score and nothing biometric."""

    typ = "sayso-verdict+jwt"

    ticket: Identifier
    ticket_sha256: Sha256
    finding: Finding
    reason: Identifier | None = None
    faulty_takes: tuple[int, ...] = ()
    audio_sha256: tuple[Sha256, ...] = ()
    decided_at: int
