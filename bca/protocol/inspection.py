"""The messages that only the BCA may send, and a verifier's answers to them."""

from typing import Annotated, Literal

from pydantic import Field

from bca.protocol.manifest import ServiceDescription
from bca.protocol.messages import Identifier, Message, Request, Sha256, Ticket, VerdictRequest

TEST_PREFIX = "test:"


class Challenge(Request):
    """Asks a service what it is running now. `jti` is the nonce."""

    typ = "sayso-challenge+jwt"


class ChallengeAnswer(Message):
    typ = "sayso-challenge-answer+jwt"

    challenge: Identifier
    service: ServiceDescription


class InspectionTicket(Ticket):
    """Needs no manifest. Voiceprints are filed under their issuer, so it reaches no person's."""

    typ = "sayso-inspection-ticket+jwt"

    sub: Annotated[Identifier, Field(pattern=rf"^{TEST_PREFIX}[\w:.-]+$")]
    purpose: Literal["inspection"] = "inspection"


class ScoreRequest(VerdictRequest):
    typ = "sayso-score-request+jwt"


class Score(Message):
    """How alike the voices of one inspection ticket were, on the verifier's own scale."""

    typ = "sayso-score+jwt"

    ticket: Identifier
    ticket_sha256: Sha256
    score: Annotated[float, Field(allow_inf_nan=False)] | None  # None if none were compared.
