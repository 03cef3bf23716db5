"""Beginning a signature with consent on screen, and where an unfinished one stands."""

from datetime import date, datetime, timedelta
from enum import StrEnum

from django.db import transaction
from django.db.models import Q, QuerySet

from common.errors import SaysoError
from idp.accounts.guards import FRESH_FOR
from idp.accounts.sessions import Factor, SignIn
from idp.login.policy import Passkeys
from idp.voice.grounds import accept_stands
from idp.voice.models import VoiceStep
from idp.voice.steps import open_step
from voicesig.evidence import store
from voicesig.keys.models import SignerKey
from voicesig.requests.models import Party, SigningRequest
from voicesig.requests.states import lock, lock_awaited
from voicesig.signing.models import Signature

LIFETIME = timedelta(hours=1)

# ESIGN does not let a recording stand in for this.
CONSENT = (
    "I have read this document, and I agree to receive and sign it electronically. I can open, "
    "save and print PDF files. I may instead decline and ask the sender for paper, at no cost from "
    "this service, at any time before I sign. This consent covers this document only. My name, "
    "e-mail address and IP address will be in its audit certificate."
)


class CannotSignError(SaysoError):
    code = "cannot_sign"
    status = 409


class Stage(StrEnum):
    SPEAK = "speak"
    CONFIRM = "confirm"
    SIGN = "sign"


@transaction.atomic
def begin_signing(
    party: Party,
    sign_in: SignIn,
    key: SignerKey,
    *,
    by_voice: bool,
    day: date,
    ip_address: str,
    now: datetime,
) -> Signature:
    """Record the signer's consent, in place of any try that they did not finish."""
    lock_awaited(party, now=now)
    request = party.request
    if not by_voice and request.voice_required:
        raise CannotSignError(f"{request.sender_name} accepts only a signature by voice here.")
    if not by_voice and not Passkeys.of(sign_in, now=now).counting:
        raise CannotSignError("You have no passkey that can stand in for your voice yet.")
    drop(Signature.objects.filter(party=party))
    step = None
    if by_voice:
        asked_by = f"{request.sender_name}: “{request.title}”"
        goal, back = VoiceStep.Goal.SIGN, party.signing_path
        step = open_step(sign_in, goal, return_url=back, asked_by=asked_by, now=now)
    return Signature.objects.create(
        party=party,
        key=key,
        by_voice=by_voice,
        session_id=sign_in.session_id,
        consent=CONSENT,
        consented_at=now,
        ip_address=ip_address,
        day=day,
        step=step,
    )


def unsigned() -> QuerySet[Signature]:
    return Signature.objects.filter(value=None)


def _has_lapsed(now: datetime) -> Q:
    return (
        Q(consented_at__lt=now - LIFETIME)
        | ~Q(party__request__status=SigningRequest.Status.OPEN)
        | ~Q(key__retired_at=None)
        | Q(certificate__revoked_at__isnull=False)
        | Q(use__consent__withdrawn_at__isnull=False)
        | Q(use__consent__expires_at__lte=now)
        | Q(use__manifest__revoked_at__isnull=False)
        | Q(use__manifest__service__suspended_at__isnull=False)
        | Q(by_voice=True, key__person__controls__frozen_at__isnull=False)
    )


def under_way(party: Party, sign_in: SignIn, *, now: datetime) -> Signature | None:
    """Return the signature that this browser session has begun, if it can still be finished."""
    own = unsigned().filter(party=party, key__person=sign_in.person, session_id=sign_in.session_id)
    signature = own.exclude(_has_lapsed(now)).select_related("key", "certificate").first()
    if signature is None or (signature.use and not accept_stands(signature.use, now=now)):
        return None
    signature.party = party
    return signature


def stage_of(signature: Signature, sign_in: SignIn, *, now: datetime) -> Stage:
    if signature.by_voice and not signature.sealed_at:
        return Stage.SPEAK
    # The factor must come after the assent, so that it confirms it.
    since = sign_in.since(max(signature.sealed_at or signature.consented_at, now - FRESH_FOR))
    if signature.by_voice:
        return Stage.SIGN if since.proved(sign_in.strongest_factor) else Stage.CONFIRM
    return Stage.SIGN if Passkeys.of(sign_in, now=now).used_in(since) else Stage.CONFIRM


def confirming_factor(signature: Signature, sign_in: SignIn) -> Factor:
    return sign_in.strongest_factor if signature.by_voice else Factor.PASSKEY


def drop(signatures: QuerySet[Signature]) -> None:
    """Delete signatures that are not in the PDF, with their recordings and voice steps."""
    for signature in signatures.filter(timestamped_at=None):
        store.discard(signature)
        if step := signature.step_id:
            VoiceStep.objects.filter(pk=step).update(expires_at=signature.consented_at)
        Party.objects.filter(pk=signature.party_id).update(signed_at=None)
        signature.delete()


def drop_lapsed(now: datetime) -> None:
    """A recording is kept only as part of a signature."""
    never_completed = Q(party__request__closed_at__isnull=False, timestamped_at=None)
    lapsed = Signature.objects.filter(timestamped_at=None).filter(
        (Q(value=None) & _has_lapsed(now)) | never_completed
    )
    for signature in lapsed.select_related("party__request"):
        with transaction.atomic():
            lock(signature.party.request)
            drop(lapsed.filter(pk=signature.pk))
