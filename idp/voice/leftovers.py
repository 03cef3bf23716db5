"""Having a verifier delete what a use left with it."""

from datetime import datetime
from typing import Any

from django.utils import timezone

from bca.protocol.messages import Category
from common import outbox
from idp.voice.backchannel import release_evidence
from idp.voice.erasure import order_erasure
from idp.voice.models import VoiceUse

_RELEASE = "release_evidence"


def remove_leftovers(use: VoiceUse, *, now: datetime) -> None:
    """Order the end of a seal's held evidence, or of the voiceprint that an enrolment made."""
    if use.category == Category.SEAL:
        outbox.enqueue(_RELEASE, {"use": use.id}, lane=use.manifest.service_id)
    elif use.category == Category.ENROL:
        order_erasure(use.person, use.manifest.service_id, use.voiceprint, now=now)


@outbox.handles(_RELEASE)
def _release_at_verifier(payload: dict[str, Any]) -> None:
    if use := VoiceUse.objects.filter(pk=payload["use"]).first():
        release_evidence(use, now=timezone.now())
