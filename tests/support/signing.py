"""Taking a request through signing, by the real pages and endpoints."""

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from bca.authority.issuance import root_certificate
from common import outbox
from idp.accounts.models import Person
from sayso.mail.mailbox import read_mailbox
from sayso.tour.contract import contract_pdf
from sayso.tour.signer import Signer
from tests.support import journeys, prompts
from voicesig.requests import drafts
from voicesig.requests.sending import send
from voicesig.signing import results
from voicesig.verification.checks import verify

ADA, BEN, SAM = "ada@example.com", "ben@example.com", "sam@example.com"
# Short and fixed, so that it is synthesised once in a whole run.
PHRASES = ("I accept the consulting agreement.", "The fee is fifteen thousand dollars.")


class Participant(Signer):
    """Someone with an account and a browser of their own."""

    def __init__(self, email, *, voice=journeys.own_voice, passkey=False):
        super().__init__(journeys.sign_up(email))
        self.email, self.voice = email, voice
        self.passkey = journeys.add_passkey(self.visitor) if passkey else None

    @property
    def person(self):
        return Person.objects.get(email=self.email)

    def open(self, request, page="sign", *more):
        self.visitor.open(reverse(f"documents:{page}", args=[request.id, *more]))
        return self.visitor.response

    def reach_statement(self, request, **consent):
        self.open(request)
        self.consent(**consent).raise_for_status()
        if "May we record you" in self.visitor.text:
            self.visitor.press("I agree")
        if "Enrol your voice" in self.visitor.text:
            assert self.visitor.read_aloud(self.voice)["outcome"] == "accept"

    def read_statement(self, voice=None, *, phrases=PHRASES):
        """With no `phrases`, it is the real statement, with its date and fresh words."""
        prompts.script(settings.HOME_FOLDER, *phrases)
        result = self.visitor.read_aloud(voice or self.voice)
        prompts.script(settings.HOME_FOLDER)
        return result

    def confirm(self):
        if self.passkey:
            self.passkey.touch(self)
        else:
            self.visitor.confirm_with(journeys.PASSWORD)

    def read_real_statement(self):
        """Its fresh words are random, and about 1 reading in 20 is asked for again."""
        outcomes = (self.read_statement(phrases=())["outcome"] for _ in range(3))
        return next((each for each in outcomes if each != "cannot_tell"), "cannot_tell")

    def get_ready(self, request, *, by_voice=True):
        """Do everything but the signature itself."""
        if by_voice:
            self.reach_statement(request)
            assert self.read_statement()["outcome"] == "accept"
        else:
            self.open(request)
            self.consent(by_voice=False).raise_for_status()
        self.confirm()

    def sign_document(self, request, *, by_voice=True):
        self.get_ready(request, by_voice=by_voice)
        self.sign()
        request.refresh_from_db()


def new_draft(*signers, copies=(), pdf=None, **options):
    sender = Person.objects.get_or_create(email=SAM, defaults={"name": "Sam Sender"})[0]
    draft = drafts.create_draft(sender, pdf or contract_pdf(), filename="a.pdf", now=timezone.now())
    recipients = [
        drafts.Recipient(name=email.partition("@")[0].title(), email=email, role=role)
        for role, emails in {"signer": signers, "copy": copies}.items()
        for email in emails
    ]
    drafts.set_parties(draft, recipients)
    drafts.set_options(draft, drafts.Options(**{"voice_required": False} | options))
    return draft


def sent(*signers, **more):
    request = new_draft(*signers, **more)
    send(request, now=timezone.now())
    return request


def mail_to(address, subject=""):
    """Oldest first."""
    outbox.run_due_jobs()
    return [m for m in reversed(read_mailbox()) if m["To"] == address and subject in m["Subject"]]


def verified(request, *, key=None):
    now = timezone.now()
    return verify(results.bundle(request, now=now), roots=[root_certificate()], now=now, key=key)
