"""Erasing voiceprints. It needs no consent and no valid manifest, and is retried until done."""

import secrets
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from bca.protocol.errors import ProtocolError
from bca.protocol.messages import Category, Finding
from bca.services.manifests import newest_manifest
from common import outbox
from idp.accounts.models import Person
from idp.accounts.notices import notify
from idp.consent.grants import standing_consents, withdraw_consent
from idp.controls.scrubbing import scrub_later
from idp.voice import signals
from idp.voice.attempts import lock_history
from idp.voice.backchannel import fetch_erasure_receipt
from idp.voice.ledger import record_conclusion, record_request
from idp.voice.models import Enrolment, VoiceUse

_JOB = "erase_voiceprint"


class ErasureRefusedError(ProtocolError):
    code = "erasure_refused"


@transaction.atomic
def erase_voice(person: Person, *, service_id: str | None = None, now: datetime) -> None:
    """Erase the voiceprint at one verifier or at all, and withdraw every consent to use it."""
    lock_history(person)
    where = Q(service=service_id) if service_id else Q()
    for consent in standing_consents(person, now=now).filter(where):
        withdraw_consent(consent, now=now)
    signals.voice_erased.send(Person, person=person, service_id=service_id)
    for enrolment in person.enrolments.filter(where).select_related("service"):
        told = {"verifier": enrolment.service.name, "unused": enrolment.keep_until <= now}
        drop_enrolment(enrolment, now=now)
        notify(person, "Your voiceprint has been erased", "voice_erased", **told)
    scrub_later()


def drop_enrolment(enrolment: Enrolment, *, now: datetime) -> None:
    order_erasure(enrolment.person, enrolment.service_id, enrolment.voiceprint, now=now)
    signals.enrolment_ended.send(Enrolment, enrolment=enrolment, now=now)
    enrolment.delete()


def order_erasure(
    person: Person, service_id: str, voiceprint: str, *, is_copy: bool = False, now: datetime
) -> None:
    # By name, so that a late retry cannot erase a voiceprint made since.
    use = VoiceUse(
        id=secrets.token_hex(16),
        person=person,
        manifest=newest_manifest(service_id),
        category=Category.ERASE,
        voiceprint=voiceprint,
        login_copy=voiceprint if is_copy else "",
        requested_at=now,
    )
    record_request(use, now=now)
    outbox.enqueue(_JOB, {"use": use.id}, lane=service_id)


@outbox.handles(_JOB)
def _erase_at_verifier(payload: dict[str, Any]) -> None:
    unconfirmed = VoiceUse.objects.filter(pk=payload["use"], outcome="")
    if not (use := unconfirmed.first()):
        return
    receipt = fetch_erasure_receipt(use, now=timezone.now())
    if receipt.verdict.finding != Finding.ACCEPT:
        raise ErasureRefusedError("The verifier did not confirm the erasure.")
    with transaction.atomic():
        if unconfirmed.select_for_update().exists():
            record_conclusion(use, Finding.ACCEPT, reason="", signed=receipt, now=timezone.now())
