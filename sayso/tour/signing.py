"""The tour's second half: two people sign a contract by voice."""

from django.urls import reverse

from sayso.tour.cast import (
    PASSWORD,
    PERSON,
    SECOND_SIGNER,
    Say,
    expect,
    get_accepted,
    get_refused,
    other_voice,
    own_voice,
)
from sayso.tour.contract import contract_pdf
from sayso.tour.signer import Signer
from sayso.tour.visitor import Visitor, Voice
from sayso.wsgi import in_process_client
from voicesig.requests.models import SigningRequest


def send_contract(sender: Signer, signers: dict[str, str]) -> SigningRequest:
    sender.upload("contract.pdf", contract_pdf())
    typed = {"form-TOTAL_FORMS": str(len(signers)), "in_order": "on"}
    for n, (name, email) in enumerate(signers.items()):
        typed |= {f"form-{n}-name": name, f"form-{n}-email": email, f"form-{n}-role": "signer"}
    sender.visitor.press("Save and continue", None, **typed)
    sender.visitor.press("Save and continue")
    if not sender.key_id:
        sender.make_key()
    sender.visitor.press("Send")
    expect(sender.visitor, "Out for signing")
    return SigningRequest.objects.latest("created_at")


def sign_by_voice(sender: Signer, person: Visitor, say: Say) -> SigningRequest:
    request = send_contract(sender, {"Demo Person": PERSON, "Demo Signer": SECOND_SIGNER})
    say("The administrator sends two people a contract, whose key terms Sayso has found.")
    page = reverse("documents:sign", args=[request.id])

    first = Signer(person)
    person.open(page)
    _consent(first)
    tricks: dict[str, Voice] = {
        "The person reads a wrong amount": lambda text: own_voice(text.replace("fifteen", "fifty")),
        "Another voice reads the statement": other_voice,
    }
    get_refused(person, tricks, say)
    say("The person reads it rightly, confirms with their password, and signs:")
    _read_and_sign(first, own_voice, say)

    second = Signer(Visitor(in_process_client()))
    second.visitor.open(page)
    second.visitor.create_account(name="Demo Signer", email=SECOND_SIGNER, password=PASSWORD)
    _consent(second)
    get_accepted(second.visitor, other_voice, say)
    say("The second signer creates an account, enrols, and signs:")
    _read_and_sign(second, other_voice, say)
    expect(second.visitor, "Everyone has signed")
    request.refresh_from_db()
    return request


def _consent(signer: Signer) -> None:
    signer.consent().raise_for_status()
    signer.visitor.press("I agree")


def _read_and_sign(signer: Signer, voice: Voice, say: Say) -> None:
    def aloud(statement: str) -> bytes:
        say(f"    “{statement}”")
        return voice(statement)

    get_accepted(signer.visitor, aloud, say)
    signer.visitor.confirm_with(PASSWORD)
    signer.sign()
