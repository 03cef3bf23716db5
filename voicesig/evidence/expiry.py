"""A replaced voiceprint lives on in its sealed copies, but no longer than its term."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from common import outbox
from idp.controls.scrubbing import scrub_later
from idp.voice.models import Enrolment
from idp.voice.signals import enrolment_ended
from voicesig.evidence import store
from voicesig.signing.models import Signature

_JOB = "erase_sealed_models"


@receiver(enrolment_ended)
def _schedule(enrolment: Enrolment, now: datetime, **_: Any) -> None:
    sealed = Signature.objects.filter(
        key__person=enrolment.person, use__voiceprint=enrolment.voiceprint
    )
    if ids := [signature.pk for signature in sealed if store.model_of(signature)]:
        outbox.enqueue(_JOB, {"signatures": ids}, after=enrolment.keep_until - now)


@outbox.handles(_JOB)
@transaction.atomic
def _erase(payload: dict[str, Any]) -> None:
    for signature in Signature.objects.filter(pk__in=payload["signatures"]):
        store.erase_model(signature)
    scrub_later()
