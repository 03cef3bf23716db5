"""People who send and sign through the real endpoints. Only the voice check is left out."""

import secrets

from django.core.cache import cache
from django.urls import reverse
from django.utils import timezone

from common import outbox
from common.models import Job
from idp.accounts.models import Person
from sayso.tour.signer import Signer
from sayso.tour.visitor import Visitor
from sayso.wsgi import in_process_client
from voicesig.keys.certificates import certificate_for
from voicesig.requests import drafts
from voicesig.requests.models import SigningRequest
from voicesig.signing.models import Signature

_PASSWORD = secrets.token_urlsafe(16)
_VERDICT_LENGTH = 1_200


class Party(Signer):
    def __init__(self, name: str) -> None:
        super().__init__(Visitor(in_process_client()))
        self.name, self.email = name, f"{name.split()[0].lower()}@example.com"
        self.visitor.open(reverse("account_login"))
        self.visitor.create_account(name=name, email=self.email, password=_PASSWORD)

    def draft(self, pdf: bytes, signers: list["Party"]) -> SigningRequest:
        sender = Person.objects.get(email=self.email)
        draft = drafts.create_draft(sender, pdf, filename="contract.pdf", now=timezone.now())
        drafts.set_parties(draft, [drafts.Recipient(name=s.name, email=s.email) for s in signers])
        return draft

    def get_ready(self, request: SigningRequest) -> None:
        """Consent, leave the signature as an accepted recording does, and confirm."""
        page, now = reverse("documents:sign", args=[request.id]), timezone.now
        self.visitor.open(page)
        self.consent().raise_for_status()
        signature = Signature.objects.get(party__request=request, party__email=self.email)
        signature.certificate = certificate_for(signature.key, None, now=now())
        signature.verdict, signature.evidence_sha256 = "v" * _VERDICT_LENGTH, secrets.token_hex(32)
        signature.sealed_at = now()
        signature.save()
        cache.clear()  # Nobody confirms this often, so the rate limit would refuse.
        self.visitor.open(page)
        self.visitor.confirm_with(_PASSWORD)
        run_all_jobs()

    def sign_now(self) -> None:
        """Both requests of a signature, and every job that they leave, mail included."""
        self.submit(self.prepare()).raise_for_status()
        run_all_jobs()


def run_all_jobs() -> None:
    Job.objects.update(due_at=timezone.now())
    outbox.run_due_jobs()
    if Job.objects.exists():
        raise RuntimeError("A job failed, so its work would be missing from the figures.")
