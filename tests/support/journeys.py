"""An application and a person, as tests drive them through the real pages and endpoints."""

import re
import time
from dataclasses import dataclass

import httpx
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.conf import settings
from django.utils import timezone

from common import outbox
from idp.applications.models import Application
from idp.applications.registry import save_application
from idp.levels import Level
from sayso.demo.client import Attempt, Client
from sayso.mail.mailbox import read_mailbox
from sayso.tour.visitor import Visitor
from sayso.wsgi import in_process_client
from tests.support.passkeys import Passkey
from tests.support.voices import say
from voicecore.audio import encode_wav

EMAIL = "ada@example.com"
PASSWORD = "a long and unusual password"
REDIRECT_URI = "https://app.example/callback"


def own_voice(prompt):
    return encode_wav(say("john", prompt))


def other_voice(prompt):
    return encode_wav(say("ljspeech", prompt))


def silence(_prompt):
    return encode_wav(say("john", "Hello there, this is only here for its length.") * 0)


def acr(*levels):
    return " ".join(Level(level).acr for level in levels)


def totp_code(key):
    return format_hotp_value(hotp_value(key, int(time.time()) // 30))


class _Visitor(Visitor):
    def upload(self, ticket, wavs):
        """A remote verifier is another process, so it is reached over the network."""
        if ticket["upload_url"].startswith("/"):
            return super().upload(ticket, wavs)
        with httpx.Client(trust_env=False, timeout=120) as network:
            return Visitor(network).upload(ticket, wavs)


def new_visitor():
    return _Visitor(in_process_client())


@dataclass
class Login:
    client: Client
    attempt: Attempt
    visitor: Visitor

    @property
    def answer(self):
        """What the application was sent, once the person is back there."""
        url = httpx.URL(self.visitor.response.headers.get("Location", ""))
        assert str(url).startswith(REDIRECT_URI), f"still at Sayso: {self.visitor.text}"
        assert url.params["state"] == self.attempt.state
        return url.params

    @property
    def claims(self):
        return self.client.redeem(self.attempt, self.answer["code"])


class App:
    def __init__(self, name="Acme", *, public=False, verifiers=(), **policy):
        self.row = Application(name=name, redirect_uris=[REDIRECT_URI], **policy)
        secret = save_application(
            self.row, new_secret=not public, verifiers=verifiers, by=None, now=timezone.now()
        )
        self.client = Client(
            in_process_client(), settings.PUBLIC_URL, self.row.client_id, REDIRECT_URI, secret
        )

    def login(self, visitor, **parameters):
        attempt = Attempt()
        visitor.open(self.client.authorization_url(attempt, **parameters))
        return Login(self.client, attempt, visitor)

    def voice_login(self, visitor, **parameters):
        return self.login(visitor, acr_values=acr("voice"), **parameters)


def sign_up(email=EMAIL):
    visitor = new_visitor()
    visitor.open("/accounts/login/")
    visitor.create_account(name="Ada", email=email, password=PASSWORD)
    return visitor


def sign_in(email=EMAIL, password=PASSWORD):
    visitor = new_visitor()
    visitor.open("/accounts/login/")
    visitor.press("Sign in", login=email, password=password)
    return visitor


def reset_password(password):
    visitor = new_visitor()
    visitor.open("/accounts/password/reset/")
    visitor.press("Reset My Password", email=EMAIL)
    outbox.run_due_jobs()
    visitor.open(re.search(r"http\S+/key/\S+", read_mailbox()[0].get_content())[0])
    visitor.press("Change Password", password1=password, password2=password)


def another_tab(visitor):
    return _Visitor(visitor.http)


def enrol(app, visitor):
    """Consent and enrol in a voice login, which is left at its check."""
    login = app.voice_login(visitor)
    visitor.press("I agree")
    assert visitor.read_aloud(own_voice)["outcome"] == "accept"
    return login


def add_passkey(visitor):
    passkey = Passkey()
    visitor.open("/accounts/2fa/webauthn/add/")
    passkey.create(visitor)
    return passkey


def add_totp(visitor):
    """Return the app's key and the recovery codes."""
    visitor.open("/accounts/2fa/totp/activate/")
    key = re.search(r"Type this key: (\w+)", visitor.text)[1]
    visitor.press("Turn on", code=totp_code(key))
    return key, re.findall(r"\b\d{8}\b", visitor.text)
