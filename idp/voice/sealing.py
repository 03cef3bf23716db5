"""What a voice step needs from the package that signs documents, which sits above this one."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol

from django.conf import settings
from django.utils.module_loading import import_string

from bca.protocol.messages import SealOrder
from idp.voice.backchannel import SignedVerdict
from idp.voice.models import Enrolment, VoiceStep, VoiceUse
from voicecore.statements import Statement


@dataclass(frozen=True, slots=True)
class Seal:
    order: SealOrder
    # The ticket holds only their hashes, so the browser sends these with the recording.
    statement: Statement
    certificate: str  # DER, in base64.


class Sealer(Protocol):
    def page_context(self, step: VoiceStep) -> dict[str, Any]:
        """Return at least `alternatives`, the template for the foot of the step's pages."""

    def order(self, step: VoiceStep, enrolment: Enrolment, *, nonce: str, now: datetime) -> Seal:
        """Say what is to be read and sealed, in the transaction that issues the ticket."""

    def keep(self, use: VoiceUse, signed: SignedVerdict, *, now: datetime) -> None:
        """Take an accepted seal's evidence, in the transaction that concludes the use."""


def sealer() -> Sealer:
    found: Sealer = import_string(settings.SEALER)()
    return found
