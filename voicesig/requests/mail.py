"""The mail about a request. It joins the current transaction, by way of the outbox."""

from collections.abc import Iterable, Mapping

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

from idp.accounts.models import Person
from voicesig.requests import files
from voicesig.requests.models import Event, Party, SigningRequest

_MOST_ATTACHED = 7 * 2**20  # Encoded, this stays under the 10 MB that many mail servers take.


def ask_to_sign(signer: Party, kind: Event.Kind) -> None:
    request = signer.request
    opening = {Event.Kind.REMINDED: "Reminder: ", Event.Kind.LAPSED: "Once more: "}.get(kind, "")
    subject = f"{opening}{request.sender_name} asks you to sign “{request.title}”"
    _send(request, [_address(signer)], subject, "invitation", signer=signer, kind=kind)


def tell_signed(signer: Party) -> None:
    request = signer.request
    if signer.person_id != request.sender_id:
        subject = f"{signer.name} has signed “{request.title}”"
        _send(request, [_reach(request.sender)], subject, "signed", signer=signer)


def tell_closed(request: SigningRequest, declined_by: Party | None) -> None:
    subject = f"{request.get_status_display()}: “{request.title}”"
    _send(request, _everyone(request), subject, "closed", declined_by=declined_by)


def tell_completed(request: SigningRequest, *, only: Party | None = None) -> None:
    pdfs = {
        files.download_name(request, "signed.pdf"): files.current_pdf(request),
        files.download_name(request, "audit.pdf"): files.get(request, files.AUDIT_CERTIFICATE),
    }
    fits = sum(map(len, pdfs.values())) <= _MOST_ATTACHED
    subject = f"Completed: “{request.title}”"
    addresses = [only.email] if only else _everyone(request)
    _send(request, addresses, subject, "completed", pdfs=pdfs if fits else {})


def tell_stalled(request: SigningRequest, administrators: Iterable[str]) -> None:
    _send(request, [_reach(request.sender)], f"Held up: “{request.title}”", "stalled")
    _send(request, administrators, "A signature cannot be completed", "stalled_for_staff")


def _reach(person: Person) -> str:
    return "" if person.deleted_at else person.email


def _address(party: Party) -> str:
    return _reach(party.person) if party.person else party.email


def _everyone(request: SigningRequest) -> list[str]:
    invited = request.parties.exclude(invited_at=None).select_related("person")
    return [_reach(request.sender), *map(_address, invited)]


def _send(
    request: SigningRequest,
    addresses: Iterable[str],
    subject: str,
    template: str,
    pdfs: Mapping[str, bytes] | None = None,
    **context: object,
) -> None:
    context |= {"document": request, "public_url": settings.PUBLIC_URL, "attached": bool(pdfs)}
    body = render_to_string(f"voicesig/email/{template}.txt", context)
    attachments = [(name, pdf, "application/pdf") for name, pdf in (pdfs or {}).items()]
    for address in filter(None, dict.fromkeys(addresses)):
        EmailMessage(" ".join(subject.split()), body, to=[address], attachments=attachments).send()
