"""The tour itself. It goes through the real pages, and stops if anything turns out otherwise."""

from pathlib import Path

from cryptography.hazmat.primitives.serialization import Encoding
from django.urls import reverse
from django.utils import timezone

from bca.authority.issuance import root_certificate
from bca.log.export import export_chunks
from common import outbox
from idp.accounts.models import Person
from sayso.demo.shortcuts import sign_in_path
from sayso.tour import logins, signing
from sayso.tour.cast import ADMINISTRATOR, PERSON, Say, expect
from sayso.tour.signer import Signer
from sayso.tour.visitor import Visitor
from sayso.wsgi import in_process_client
from voicesig.evidence.dispute import dispute_key_file
from voicesig.requests.models import SigningRequest
from voicesig.signing import results


def take_tour(say: Say) -> None:
    administrator, person, stranger = (Visitor(in_process_client()) for _ in range(3))
    logins.make_administrator(administrator, say)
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


def leave_files(folder: Path) -> list[str]:
    signed = SigningRequest.objects.get(status=SigningRequest.Status.COMPLETED)
    files = {
        "root.pem": root_certificate().public_bytes(Encoding.PEM),
        "signed.pdf": results.signed_pdf(signed),
        "bundle.zip": results.bundle(signed, now=timezone.now()),
        "dispute.key": dispute_key_file().read_bytes(),
        "log.jsonl": b"".join(export_chunks(now=timezone.now())),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return list(files)


def sign_in_paths() -> dict[str, str]:
    person, administrator = (Person.objects.get(email=each) for each in (PERSON, ADMINISTRATOR))
    waiting = SigningRequest.objects.get(status=SigningRequest.Status.OPEN)
    return {
        "Sign in as the person": sign_in_path(person, then=reverse("demo")),
        "Sign in as a signer": sign_in_path(person, then=waiting.signers.get().signing_path),
        "Sign in as the officer": sign_in_path(administrator, then=reverse("console:home")),
    }
