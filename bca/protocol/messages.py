"""Tickets, verdict requests and verdicts. docs/protocol.md describes them for implementers."""

import secrets
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Annotated, Any, ClassVar, Literal, Self, TypedDict

from pydantic import BaseModel, ConfigDict, Field, model_validator

MAX_TAKES = 6
MAX_TAKE_SECONDS = 30
MAX_UPLOAD_BYTES = 16 * 1024 * 1024
MAX_RECIPIENTS = 16
NOT_ENROLLED = "not_enrolled"  # A verdict's reason, when there is no such voiceprint.

Identifier = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^[\w:.-]+$")]
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
RecipientKeys = Annotated[
    tuple[dict[str, Any], ...], Field(min_length=1, max_length=MAX_RECIPIENTS)
]  # Public P-256 JWKs.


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


class Request(Message):
    """A message to a verifier."""

    # The thumbprint of the key that the sender expects, which matters while a verifier has two.
    answer_key: Identifier | None = None


class Stamp(TypedDict):
    iat: int
    exp: int
    jti: str


def stamp(now: datetime, lifetime: timedelta) -> Stamp:
    """Return the claims that make a message fresh and unique."""
    return Stamp(
        iat=int(now.timestamp()), exp=int((now + lifetime).timestamp()), jti=secrets.token_hex(16)
    )


class SealOrder(Part):
    """What a signer is about to assent to, and who may open the evidence of it.

    On an accept, the recording leaves the verifier encrypted to `recipients`, and the voiceprint
    encrypted to `model_recipients`. The verifier holds these, which it cannot open, until the
    consumer releases them, and deletes them after an hour in any case.
    """

    document_sha256: Sha256  # Of the original: the bytes frozen at sending.
    statement_sha256: Sha256
    certificate_sha256: Sha256
    recipients: RecipientKeys
    model_recipients: RecipientKeys


class Sealed(Part):
    """What an accepted reading was sealed to."""

    document_sha256: Sha256
    statement_sha256: Sha256
    certificate_sha256: Sha256
    evidence_sha256: Sha256
    enrolled_at: int
    unchecked_phrases: tuple[int, ...] = ()  # They hold words outside the dictionary.


class Ticket(Request):
    """A consumer's leave for one use of one person's voice. `jti` is its single-use nonce."""

    typ = "sayso-ticket+jwt"

    sub: Identifier  # The person's pseudonym at this verifier.
    category: Category
    purpose: Identifier
    voiceprint: Identifier  # The one to create, score against or erase.
    prompts: Annotated[tuple[str, ...], Field(max_length=MAX_TAKES)] = ()
    seal: SealOrder | None = None
    # With the person's consent: the name of a copy of the voiceprint to score against and adapt.
    login_copy: Identifier | None = None

    @model_validator(mode="after")
    def _holds_only_what_its_category_may(self) -> Self:
        if (self.category == Category.SEAL) != (self.seal is not None):
            raise ValueError("a ticket has a seal order exactly when its category is seal")
        if self.seal and self.prompts:
            raise ValueError("a seal ticket has a statement in place of prompts")
        if self.login_copy and self.category != Category.VERIFY:
            raise ValueError("only a ticket to verify may name a login copy")
        return self


class VerdictRequest(Request):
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
    missed_phrases: tuple[int, ...] = ()  # Of a statement that was misread.
    seal: Sealed | None = None  # On an accepted seal.
    model_commitment: Sha256 | None = None  # On an accept: what a certificate must commit to.
    adapted: bool = False  # The ticket's login copy was changed.
