"""The tour itself. It goes through the real pages, and stops if anything turns out otherwise."""

from pathlib import Path

from django.urls import reverse
from django.utils import timezone

from bca.authority.issuance import roots_pem
from bca.log.export import Export
from common import outbox
from idp.accounts.models import Person
from sayso.demo.shortcuts import sign_in_path
from sayso.tour import audit, logins, signing
from sayso.tour.cast import ADMINISTRATOR, AUDITOR, PERSON, Say, expect
from sayso.tour.signer import Signer
from sayso.tour.visitor import Visitor
from sayso.wsgi import in_process_client
from voicesig.evidence.dispute import dispute_key_file
from voicesig.requests.models import SigningRequest
from voicesig.signing import results


def take_tour(say: Say) -> None:
    administrator, person, auditor, stranger = (Visitor(in_process_client()) for _ in range(4))
    logins.make_administrator(administrator, say)
    kept = audit.appoint(auditor, administrator, say)
    logins.inspect_verifier(say)
    say("")
    logins.sign_in_by_voice(person, say)
    say("")
    sender = Signer(administrator)
    bundle = results.bundle(signing.sign_by_voice(sender, person, say), now=timezone.now())
    stranger.open(reverse("verify"))
    stranger.press("Verify", {"file": ("bundle.zip", bundle)})
    expect(stranger, "Valid: bundle.zip")
    say("Someone with no account drops the bundle on the public page: valid.")
    signing.send_contract(sender, {"Demo Person": PERSON})  # For a served demo's visitor to sign.
    outbox.run_due_jobs()
    say("")
    audit.audit(auditor, person, say, kept=kept)


def leave_files(folder: Path) -> list[str]:
    signed = SigningRequest.objects.get(status=SigningRequest.Status.COMPLETED)
    log = Export(timezone.now())
    files = {
        "root.pem": roots_pem().encode(),
        "signed.pdf": results.signed_pdf(signed),
        "bundle.zip": results.bundle(signed, now=timezone.now()),
        "dispute.key": dispute_key_file().read_bytes(),
        "log.jsonl": b"".join(log),
        "checkpoint": log.checkpoint.note.encode(),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return list(files)


def sign_in_paths() -> dict[str, str]:
    person, administrator, auditor = (
        Person.objects.get(email=each) for each in (PERSON, ADMINISTRATOR, AUDITOR)
    )
    waiting = SigningRequest.objects.get(status=SigningRequest.Status.OPEN)
    return {
        "Sign in as the person": sign_in_path(person, then=reverse("demo")),
        "Sign in as a signer": sign_in_path(person, then=waiting.signers.get().signing_path),
        "Sign in as the officer": sign_in_path(administrator, then=reverse("console:home")),
        "Sign in as the auditor": sign_in_path(auditor, then=reverse("audit:home")),
    }
