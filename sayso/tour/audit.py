"""The tour's end: an auditor checks everything that went before, in the console and offline."""

from io import BytesIO

from cryptography import x509
from django.urls import reverse

from bca.audit.errors import TamperedError
from bca.audit.uses import require_no_breach, uses_of
from bca.audit.verify import Audit
from bca.services.directory import default_service_id
from bca.staff import Role
from idp.accounts.models import Person
from sayso.tour.cast import AUDITOR, PASSWORD, PERSON, Say, expect
from sayso.tour.visitor import LostError, Visitor


def appoint(auditor: Visitor, administrator: Visitor, say: Say) -> str:
    """Return the checkpoint that the auditor keeps from today."""
    auditor.open(reverse("account_login"))
    auditor.create_account(name="Demo Auditor", email=AUDITOR, password=PASSWORD)
    administrator.open(reverse("console:roles"))
    administrator.press("Grant the role", email=AUDITOR, role=Role.AUDITOR)
    say("They appoint an auditor, who keeps the log's signed checkpoint.")
    return _download(auditor, "Download checkpoint").decode()


def audit(auditor: Visitor, person: Visitor, say: Say, *, kept: str) -> None:
    pseudonym = Person.objects.get(email=PERSON).alias(default_service_id())
    person.open(reverse("portal:activity"))
    expect(person, pseudonym)
    roots = x509.load_pem_x509_certificates(_download(auditor, "Download root.pem"))
    log = _download(auditor, "Download log.jsonl")

    def checking(content: bytes) -> Audit:
        return Audit(BytesIO(content), roots=roots, since=kept)

    whole = checking(log)
    count = require_no_breach(whole)
    say(f"The auditor downloads {whole.checkpoint.size} records, which extend that checkpoint.")
    say(f"Each of the {count} uses of a voice had consent and a valid manifest.")
    if not (own := uses_of({pseudonym}, checking(log))):
        raise LostError("The log lists no use for the person's id.")
    say(f"The person hands over the id in their portal, {pseudonym}. It has {len(own)} uses.")
    try:
        require_no_breach(checking(log.replace(rb"\"reject\"", rb"\"accept\"", 1)))
    except TamperedError as error:
        say(f"A copy with one rejection made an accept fails: “{error}”")
    else:
        raise LostError("An edited log passed the audit.")


def _download(auditor: Visitor, label: str) -> bytes:
    auditor.open(reverse("audit:offline"))
    auditor.press(label)
    return auditor.response.raise_for_status().content
