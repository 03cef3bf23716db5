from datetime import timedelta

import pytest
from django.utils import timezone

from bca.protocol.messages import Category, Ticket, Verdict, VerdictRequest, stamp
from bca.protocol.signing import message_sha256, open_with_key, public_jwk
from idp.voice.consumer import consumer
from sayso.wsgi import in_process_client
from tests.support import prompts
from tests.support.journeys import own_voice
from verifier.models import Identity


class Caller:
    """A certified consumer that speaks the protocol over HTTP."""

    def __init__(self):
        self.id, self.signer = consumer()
        self.verifier, self.http = Identity.objects.get(), in_process_client()
        self.nonces = {}

    def ticket(self, category=Category.VERIFY, *, signer=None, **changes):
        read = {Category.ENROL: prompts.ENROLMENT, Category.VERIFY: prompts.ENROLMENT[:1]}
        claims = {
            **self._envelope(),
            "sub": "ada",
            "category": category,
            "purpose": "login",
            "voiceprint": "first",
            "prompts": tuple(read.get(category, ())),
        }
        ticket = Ticket(**claims | changes)
        token = (signer or self.signer).sign(ticket)
        self.nonces[token] = ticket.jti
        return token

    def post(self, endpoint, token, **body):
        headers = {"Authorization": f"Bearer {token}", **body.pop("headers", {})}
        return self.http.post(f"/verifier/{endpoint}", headers=headers, **body)

    def upload(self, token, *wavs, **fields):
        files = [("audio", ("a.wav", wav)) for wav in wavs]
        return self.post("recordings", token, files=files, data=fields)

    def verdict_request(self, token):
        about = {"ticket": self.nonces[token], "ticket_sha256": message_sha256(token)}
        return self.signer.sign(VerdictRequest(**self._envelope(), **about))

    def verdict(self, token):
        return self.open(self.post("verdicts", self.verdict_request(token)))

    def open(self, response):
        return open_with_key(
            response.raise_for_status().text,
            Verdict,
            jwk=public_jwk(self.verifier.private_key),
            issuer=self.verifier.service_id,
            audience=self.id,
            now=timezone.now(),
        )

    def result(self, token, *wavs, **fields):
        self.upload(token, *wavs, **fields).raise_for_status()
        return self.verdict(token)

    def _envelope(self):
        claims = stamp(timezone.now(), timedelta(minutes=2))
        return {"iss": self.id, "aud": self.verifier.service_id, **claims}


@pytest.fixture
def caller(instance):
    return Caller()


@pytest.fixture
def wav():
    return own_voice(prompts.ENROLMENT[0])


@pytest.fixture
def enrolled(caller):
    verdict = caller.result(caller.ticket(Category.ENROL), *map(own_voice, prompts.ENROLMENT))
    assert verdict.finding == "accept"
    return verdict
