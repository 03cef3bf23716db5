"""One visit to a service: the BCA's side of the protocol, on a test pseudonym of its own."""

import hashlib
import math
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, TypeVar

from bca.authority.issuance import authority_id, manifest_signer
from bca.inspection.probes import Take
from bca.inspection.reports import FaultError
from bca.protocol.errors import (
    ExpiredMessageError,
    ProtocolError,
    ServiceUnreachableError,
    VerdictPendingError,
)
from bca.protocol.inspection import (
    TEST_PREFIX,
    Challenge,
    ChallengeAnswer,
    InspectionTicket,
    Score,
    ScoreRequest,
)
from bca.protocol.manifest import ServiceDescription
from bca.protocol.messages import Category, Message, Ticket, Verdict, VerdictRequest, stamp
from bca.protocol.signing import message_sha256, open_with_key, read_unverified
from bca.services.transport import transport_for
from common.errors import SaysoError

VOICEPRINT = "probe"

_LIFETIME = timedelta(minutes=2)
_POLL_S = 0.25

M = TypeVar("M", bound=Message)
A = TypeVar("A", Verdict, Score)


@dataclass(frozen=True, slots=True)
class Answer:
    token: str
    message: Message


class Visit:
    def __init__(
        self, service: ServiceDescription, pseudonym: str, *, limit_s: float, now: datetime
    ) -> None:
        self.service, self.transport = service, transport_for(service)
        self.signer = manifest_signer(valid_for=timedelta(hours=1), now=now)
        self.pseudonym = pseudonym
        self.answers: list[Answer] = []
        self.upload_answers: list[str] = []
        self.enrolled: set[str] = set()  # Every voiceprint that may exist.
        self.limit_s = limit_s
        self._id, self._began, self._began_s = authority_id(), now, time.monotonic()

    def now(self) -> datetime:
        """Every message asks the time, so this is also where a slow service is given up on."""
        if (elapsed_s := time.monotonic() - self._began_s) > self.limit_s:
            raise ServiceUnreachableError("The voice verifier is too slow to be inspected now.")
        return self._began + timedelta(seconds=elapsed_s)

    def envelope(self) -> dict[str, Any]:
        parties = {"iss": self._id, "aud": self.service.id, "answer_key": self.service.key_id}
        return {**parties, **stamp(self.now(), _LIFETIME)}

    def ticket(
        self, category: Category, takes: Sequence[Take] = (), voiceprint: str = VOICEPRINT
    ) -> InspectionTicket:
        return InspectionTicket(
            sub=self.pseudonym,
            category=category,
            voiceprint=voiceprint,
            prompts=tuple(take.prompt for take in takes),
            **self.envelope(),
        )

    def about(self, ticket: str) -> dict[str, Any]:
        """The claims of a request about a signed ticket."""
        nonce = read_unverified(ticket, Ticket).jti
        return {**self.envelope(), "ticket": nonce, "ticket_sha256": message_sha256(ticket)}

    def challenge(self) -> ServiceDescription:
        challenge = Challenge(**self.envelope())
        with _clocks_agreeing():
            token = self.transport.challenge(self.signer.sign(challenge), now=self.now())
        answer = self._open(token, ChallengeAnswer)
        if answer.challenge != challenge.jti:
            raise FaultError("It answered another challenge than the one that was sent.")
        return answer.service

    def use(
        self, category: Category, takes: Sequence[Take], voiceprint: str = VOICEPRINT
    ) -> tuple[str, Verdict]:
        """Spend a new ticket on these takes, and return it with its verdict."""
        ticket = self.signer.sign(self.ticket(category, takes, voiceprint))
        if category == Category.ENROL:
            self.enrolled.add(voiceprint)
        wavs = [take.wav for take in takes]
        with _clocks_agreeing():
            self.upload_answers.append(self.transport.submit(ticket, wavs, now=self.now()))
        verdict = self.verdict(ticket)
        if verdict.audio_sha256 != tuple(hashlib.sha256(wav).hexdigest() for wav in wavs):
            raise FaultError("A verdict does not name the recordings that were sent.")
        return ticket, verdict

    def verdict(self, ticket: str) -> Verdict:
        while True:
            request = self.signer.sign(VerdictRequest(**self.about(ticket)))
            with suppress(VerdictPendingError), _clocks_agreeing():
                token = self.transport.collect(request, now=self.now())
                return _about(ticket, self._open(token, Verdict))
            time.sleep(_POLL_S)

    def score(self, ticket: str) -> float | None:
        request = self.signer.sign(ScoreRequest(**self.about(ticket)))
        with _clocks_agreeing():
            token = self.transport.score(request, now=self.now())
        return _about(ticket, self._open(token, Score)).score

    def erase(self, voiceprint: str = VOICEPRINT) -> tuple[str, Verdict]:
        ticket = self.signer.sign(self.ticket(Category.ERASE, voiceprint=voiceprint))
        with _clocks_agreeing():
            token = self.transport.erase(ticket, now=self.now())
        self.enrolled.discard(voiceprint)
        return ticket, _about(ticket, self._open(token, Verdict))

    def _open(self, token: str, kind: type[M]) -> M:
        key, issuer = self.service.public_key, self.service.id
        try:
            with _clocks_agreeing():
                message = open_with_key(
                    token, kind, jwk=key, issuer=issuer, audience=self._id, now=self.now()
                )
        except ProtocolError as error:
            raise FaultError(f"Its answer does not open with the declared key. {error}") from None
        self.answers.append(Answer(token, message))
        return message


def new_pseudonym() -> str:
    return TEST_PREFIX + secrets.token_hex(16)


@contextmanager
def visiting(service: ServiceDescription, *, limit_s: float, now: datetime) -> Iterator[Visit]:
    """Erase whatever was enrolled, however the visit ends."""
    visit = Visit(service, new_pseudonym(), limit_s=limit_s, now=now)
    try:
        yield visit
    finally:
        visit.limit_s = math.inf
        with suppress(SaysoError):  # A verifier also drops test voiceprints by itself.
            for voiceprint in sorted(visit.enrolled):
                visit.erase(voiceprint)


def _about(ticket: str, answer: A) -> A:
    sent = (read_unverified(ticket, Ticket).jti, message_sha256(ticket))
    if (answer.ticket, answer.ticket_sha256) != sent:
        raise FaultError("It answered about another ticket than the one that was sent.")
    return answer


@contextmanager
def _clocks_agreeing() -> Iterator[None]:
    """A wrong clock, which may be ours, puts a service out of use and does not change it."""
    try:
        yield
    except ExpiredMessageError:
        raise ServiceUnreachableError(
            "The voice verifier's clock and this instance's are more than 30 seconds apart."
        ) from None
