"""Whether what allowed a use still holds."""

from datetime import datetime

from bca.protocol.messages import Category
from bca.services.manifests import NotCertifiedError, ServiceDownError, require_valid
from idp.controls.holds import VoiceHeldError, require_no_hold
from idp.voice.models import VoiceUse
from idp.voice.routing import require_accepted

OUTAGE = ServiceDownError.code


def obstacle(use: VoiceUse, *, now: datetime) -> str:
    """Return the code of what has stopped holding since the ticket, if anything has."""
    if use.consent is None or use.consent.withdrawn_at:
        return "consent_withdrawn"
    if not use.consent.stands(now):
        return "consent_expired"
    try:
        require_no_hold(use.person)
        require_accepted(use.requester, use.manifest.service_id)
        require_valid(use.manifest, Category(use.category), now=now)
    except (VoiceHeldError, NotCertifiedError) as error:
        return error.code
    return ""


def accept_stands(use: VoiceUse, *, now: datetime) -> bool:
    if use.person.hold_changes.filter(at__gt=use.requested_at).exists():
        return False  # The end of a pause or a freeze brings back nothing that it voided.
    # An outage casts no doubt on a verdict that has arrived.
    return obstacle(use, now=now) in ("", OUTAGE)
