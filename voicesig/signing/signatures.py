"""The browser's signature: handing out what to sign, and taking the signature on that revision."""

import hashlib
from datetime import datetime

from django.db import transaction

from bca.protocol.signers import read_signer
from bca.protocol.signing import message_sha256
from common.errors import SaysoError
from idp.accounts.sessions import SignIn
from voicesig import pades
from voicesig.documents.geometry import Box
from voicesig.keys.certificates import certificate_for
from voicesig.keys.registry import ConfirmFirstError
from voicesig.requests import files
from voicesig.requests.models import Party
from voicesig.requests.states import Status, lock, lock_awaited
from voicesig.signing import completion
from voicesig.signing.assent import CannotSignError, Stage, confirming_factor, stage_of, under_way
from voicesig.signing.models import Signature
from voicesig.typesetting import stamp


class RevisionMovedError(SaysoError):
    """Another signature came first. Sign again: the recording still counts."""

    code = "revision_moved"
    status = 409


def prepare_signature(party: Party, sign_in: SignIn, *, now: datetime) -> bytes:
    """Return the signed attributes, which bind the PDF so far, the evidence and the verdict."""
    request = party.request
    with transaction.atomic():
        signature = _confirmed(party, sign_in, now=now)
        if signature.prepared and signature.follows_revision == request.revisions:
            return pades.Prepared.from_bytes(signature.prepared).to_sign
        certificate = signature.certificate or certificate_for(signature.key, None, now=now)
        revision = request.revisions
    pdf, chain = files.current_pdf(request), certificate.chain
    binding = pades.Binding(
        original_sha256=request.original_sha256,
        original_length=request.original_length,
        evidence_sha256=signature.evidence_sha256 or None,
        verdict_sha256=message_sha256(signature.verdict) if signature.verdict else None,
    )
    signer, box = read_signer(chain[0]), Box.model_validate(party.box)
    page = request.page_sizes[box.page]
    appearance = stamp(
        name=signer.name,
        email=signer.email,
        by_voice=signature.by_voice,
        day=signature.day,
        reference=str(request.id),
        width_pt=box.width * page.width,
        height_pt=box.height * page.height,
    )
    prepared = pades.prepare(
        pdf, field=party.field, appearance=appearance, chain=chain, binding=binding, now=now
    )
    unchanged = Signature.objects.filter(pk=signature.pk, value=None, verdict=signature.verdict)
    unchanged.update(
        certificate=certificate, prepared=prepared.to_bytes(), follows_revision=revision
    )
    return prepared.to_sign


def submit_signature(
    party: Party, sign_in: SignIn, *, signed_sha256: str, value: bytes, now: datetime
) -> None:
    """Take a signature, if no other has come since it was prepared. Repeating it does nothing."""
    request = party.request
    with transaction.atomic():
        lock(request)
        if (
            Party.objects.filter(pk=party.pk, person=sign_in.person)
            .exclude(signed_at=None)
            .exists()
        ):
            return
        signature = _confirmed(party, sign_in, now=now)
        prepared = signature.prepared and pades.Prepared.from_bytes(signature.prepared)
        if not (
            prepared
            and signature.certificate
            and signature.follows_revision == request.revisions
            and hashlib.sha256(prepared.to_sign).hexdigest() == signed_sha256
        ):
            raise RevisionMovedError("Someone else signed at the same moment. Sign again.")
        pades.require_signed(prepared, value, signature.certificate.chain[0])
        signature.value, signature.confirmed_with = value, confirming_factor(signature, sign_in)
        signature.save(update_fields=["value", "confirmed_with"])
        party.signed_at, party.remind_at = now, None
        party.save()
        if not request.signers.filter(signed_at=None).exists():
            request.status = Status.FINISHING
            request.save(update_fields=["status"])
        completion.see_through_later(request)
    completion.try_now(request)


def _confirmed(party: Party, sign_in: SignIn, *, now: datetime) -> Signature:
    lock_awaited(party, now=now)
    if not (signature := under_way(party, sign_in, now=now)):
        raise CannotSignError("This signature can no longer be finished. Start it again.")
    if stage_of(signature, sign_in, now=now) != Stage.SIGN:
        raise ConfirmFirstError("Confirm that it is you before you sign.")
    # The next signature covers the bytes of this one's timestamp, so it has to wait for them.
    if completion.awaiting_timestamp(party.request):
        raise RevisionMovedError("Another signature is waiting for its timestamp. Try again soon.")
    return signature
