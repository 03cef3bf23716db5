"""Scoring an upload. The audio lives in memory for this one call and is never stored."""

import hashlib
import logging
from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from bca.protocol.messages import MAX_TAKE_SECONDS, Category, Finding
from verifier.models import SpentTicket, StoredVoiceprint
from verifier.scoring import tasks
from verifier.scoring.pool import engine_choice, shared_pool
from verifier.scoring.tasks import Scored
from verifier.tickets import AdmittedTicket, spend
from voicecore.errors import BadAudioError
from voicecore.results import Reason
from voicecore.wav import check_wav

logger = logging.getLogger(__name__)


def submit(admitted: AdmittedTicket, wavs: Sequence[bytes], *, now: datetime) -> None:
    """Spend the ticket on these recordings. Bad input and overload leave it unspent."""
    expected = len(admitted.ticket.prompts)
    if not wavs or len(wavs) != expected:
        raise BadAudioError(f"Send one recording for each prompt: {expected}, not {len(wavs)}.")
    for wav in wavs:
        check_wav(wav, max_seconds=MAX_TAKE_SECONDS)
    with shared_pool().place():
        hashes = [hashlib.sha256(wav).hexdigest() for wav in wavs]
        spent = spend(admitted, audio_sha256=hashes, now=now)
        try:
            scored = _score(admitted, wavs)
        except Exception:
            logger.exception("Scoring failed for %s", spent)
            scored = Scored(Finding.CANNOT_TELL, Reason.UNEXPECTED)
    _keep(admitted, spent, scored)


def _score(admitted: AdmittedTicket, wavs: Sequence[bytes]) -> Scored:
    ticket, engine = admitted.ticket, engine_choice(admitted.identity.engine)
    if ticket.category == Category.ENROL:
        return shared_pool().run(tasks.enrol, engine, wavs, ticket.prompts)
    (wav,), (prompt,) = wavs, ticket.prompts
    voiceprint = admitted.voiceprints.get().voiceprint
    return shared_pool().run(tasks.verify, engine, voiceprint, wav, prompt)


@transaction.atomic
def _keep(admitted: AdmittedTicket, spent: SpentTicket, scored: Scored) -> None:
    # A verdict request gives up on a scorer that takes too long, and its answer stands.
    in_time = SpentTicket.objects.filter(pk=spent.pk, finding="").update(
        finding=scored.finding, reason=scored.reason or "", faulty_takes=scored.faulty_takes
    )
    if in_time and scored.voiceprint:
        admitted.voiceprints.delete()
        StoredVoiceprint.objects.create(
            consumer=admitted.ticket.iss,
            pseudonym=admitted.ticket.sub,
            name=admitted.ticket.voiceprint,
            voiceprint=scored.voiceprint,
        )
