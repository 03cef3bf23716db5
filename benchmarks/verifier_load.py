"""A consumer that signs and encodes beforehand, so that sending takes almost no CPU."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from http.client import HTTPConnection

import httpx
from django.utils import timezone

from bca.protocol.messages import Category, Ticket, Verdict, VerdictRequest, stamp
from bca.protocol.signing import message_sha256, read_unverified
from benchmarks.lone_verifier import LoneVerifier
from benchmarks.material import UPLOAD_RATE_HZ
from idp.voice.consumer import consumer
from voicecore.audio import encode_wav
from voicecore.checks import Take

_LIFETIME = timedelta(minutes=15)


@dataclass(frozen=True, slots=True)
class Use:
    ticket: str
    content_type: str
    upload: bytes
    verdict_request: str


class Load:
    def __init__(self, verifier: LoneVerifier) -> None:
        self._verifier = verifier
        self._id, self._signer = consumer()

    def prepare(self, category: Category, person: int, takes: Sequence[Take]) -> Use:
        ticket = Ticket(
            iss=self._id,
            aud=self._verifier.id,
            sub=str(person),
            category=category,
            purpose="login",
            voiceprint="only",
            prompts=tuple(take.text or "" for take in takes),
            **stamp(timezone.now(), _LIFETIME),
        )
        token = self._signer.sign(ticket)
        request = VerdictRequest(
            iss=self._id,
            aud=self._verifier.id,
            ticket=ticket.jti,
            ticket_sha256=message_sha256(token),
            **stamp(timezone.now(), _LIFETIME),
        )
        wavs = [encode_wav(take.samples, rate_hz=UPLOAD_RATE_HZ) for take in takes]
        form = httpx.Request("POST", "/", files=[("audio", ("take.wav", wav)) for wav in wavs])
        return Use(token, form.headers["Content-Type"], form.read(), self._signer.sign(request))

    def send(self, uses: Sequence[Use], *, at_once: int) -> list[Verdict]:
        with ThreadPoolExecutor(at_once) as threads:
            return list(threads.map(self._carry_out, uses))

    def _carry_out(self, use: Use) -> Verdict:
        with closing(HTTPConnection("localhost", self._verifier.port, timeout=120)) as connection:
            _post(connection, "recordings", use.ticket, use.upload, use.content_type)
            return read_unverified(_post(connection, "verdicts", use.verdict_request), Verdict)


def _post(
    connection: HTTPConnection,
    endpoint: str,
    token: str,
    body: bytes = b"",
    content_type: str = "text/plain",
) -> str:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": content_type}
    connection.request("POST", f"/verifier/{endpoint}", body, headers)
    answer = connection.getresponse()
    text = answer.read().decode()
    if answer.status != 200:
        raise RuntimeError(f"The verifier refused, so the figures would mean nothing: {text}")
    return text
