"""Scoring an upload. Readable audio lives in memory for this one call and is never stored."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from bca.protocol.errors import OverloadedError
from bca.protocol.inspection import InspectionTicket
from bca.protocol.messages import MAX_TAKE_SECONDS, NOT_ENROLLED, Category, Finding, Ticket
from verifier.enclosures import Enclosures, check_enclosures
from verifier.login_copies import Adaptation, OvertakenError, keep_adaptation, login_copy_for
from verifier.models import HeldEvidence, SpentTicket, StoredVoiceprint
from verifier.scoring import tasks
from verifier.scoring.pool import engine_choice, shared_pool
from verifier.scoring.tasks import Scored
from verifier.seals import Seal, make_seal
from verifier.tickets import AdmittedTicket, spend
from voicecore.errors import BadAudioError
from voicecore.results import Reason
from voicecore.statements import MAX_READING_SECONDS
from voicecore.wav import check_wav

WITH_AUDIO = (Category.ENROL, Category.VERIFY, Category.SEAL)

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Upload:
    wavs: Sequence[bytes]
    fields: Mapping[str, Sequence[str]]


@dataclass(frozen=True, slots=True)
class _Result:
    scored: Scored
    voiceprint: StoredVoiceprint | None = None  # The one scored against, or an unsaved new one.
    seal: Seal | None = None
    adaptation: Adaptation | None = None


_UNSCORED = _Result(Scored(Finding.CANNOT_TELL, Reason.UNEXPECTED))


def submit(admitted: AdmittedTicket, upload: Upload, *, now: datetime) -> None:
    """Spend the ticket on these recordings. Bad input and overload leave it unspent."""
    ticket, wavs = admitted.ticket, upload.wavs
    _check_recordings(ticket, wavs)
    enclosed = (
        check_enclosures(admitted, ticket.seal, upload.fields, now=now) if ticket.seal else None
    )
    with shared_pool().place():
        hashes = [hashlib.sha256(wav).hexdigest() for wav in wavs]
        spent = spend(admitted, audio_sha256=hashes, now=now)
        # It is scored again only when another login has adapted the same copy, so this ends.
        while True:
            with suppress(OvertakenError):
                return _keep(admitted, spent, _score(admitted, wavs, enclosed, now=now))


def _score(
    admitted: AdmittedTicket, wavs: Sequence[bytes], enclosed: Enclosures | None, *, now: datetime
) -> _Result:
    try:
        if enclosed:
            return _seal(admitted, wavs[0], enclosed)
        if admitted.ticket.category == Category.ENROL:
            return _enrol(admitted, wavs, now=now)
        return _verify(admitted, wavs)
    except OverloadedError:  # The server is stopping, and the ticket is already spent.
        return _UNSCORED
    except Exception:
        logger.exception("Scoring failed for ticket %s", admitted.ticket.jti)
        return _UNSCORED


def _check_recordings(ticket: Ticket, wavs: Sequence[bytes]) -> None:
    expected = 1 if ticket.seal else len(ticket.prompts)
    if ticket.category == Category.VERIFY and expected != 1:
        raise BadAudioError("A ticket to verify has one prompt, and takes one recording.")
    if not wavs or len(wavs) != expected:
        raise BadAudioError(f"Send one recording for each prompt: {expected}, not {len(wavs)}.")
    for wav in wavs:
        check_wav(wav, max_seconds=MAX_READING_SECONDS if ticket.seal else MAX_TAKE_SECONDS)


def _enrol(admitted: AdmittedTicket, wavs: Sequence[bytes], *, now: datetime) -> _Result:
    ticket, engine = admitted.ticket, engine_choice(admitted.identity.engine)
    scored = shared_pool().run(tasks.enrol, engine, list(wavs), ticket.prompts)
    if not scored.voiceprint:
        return _Result(scored)
    made = StoredVoiceprint(
        consumer=ticket.iss,
        pseudonym=ticket.sub,
        name=ticket.voiceprint,
        voiceprint=scored.voiceprint,
        enrolled_at=now,
    )
    return _Result(scored, made)


def _verify(admitted: AdmittedTicket, wavs: Sequence[bytes]) -> _Result:
    (wav,), (prompt,) = wavs, admitted.ticket.prompts
    engine, stored = engine_choice(admitted.identity.engine), admitted.voiceprints.first()
    if not stored:
        return _Result(Scored(Finding.CANNOT_TELL, NOT_ENROLLED))
    run, enrolled = shared_pool().run, stored.voiceprint
    if not (copy := login_copy_for(admitted.ticket, stored)):
        return _Result(run(tasks.verify, engine, enrolled, wav, prompt), stored)
    scored = run(tasks.verify_adapting, engine, enrolled, copy.voiceprint, wav, prompt)
    adaptation = Adaptation(copy, scored.voiceprint) if scored.voiceprint else None
    return _Result(scored, stored, adaptation=adaptation)


def _seal(admitted: AdmittedTicket, wav: bytes, enclosed: Enclosures) -> _Result:
    engine, stored = engine_choice(admitted.identity.engine), enclosed.enrolled
    scored = shared_pool().run(
        tasks.verify_statement, engine, stored.voiceprint, wav, enclosed.statement
    )
    if scored.finding != Finding.ACCEPT:
        return _Result(scored)
    seal = make_seal(enclosed, wav, unchecked_phrases=scored.unchecked_phrases)
    return _Result(scored, stored, seal)


@transaction.atomic
def _keep(admitted: AdmittedTicket, spent: SpentTicket, result: _Result) -> None:
    voiceprint = result.voiceprint
    if result.seal and voiceprint and not admitted.voiceprints.filter(pk=voiceprint.pk).exists():
        result = _UNSCORED  # It was erased during scoring, so no copy of it may be handed out.
    scored, seal = result.scored, result.seal
    accepted = voiceprint if scored.finding == Finding.ACCEPT else None
    # A verdict request gives up on a scorer that takes too long, and its answer stands.
    in_time = SpentTicket.objects.filter(pk=spent.pk, finding="").update(
        finding=scored.finding,
        reason=scored.reason or "",
        faulty_takes=scored.faulty_takes,
        missed_phrases=scored.missed_phrases,
        seal=seal.facts.model_dump_json() if seal else "",
        model_commitment=accepted.model.commitment if accepted else "",
        score=scored.score if isinstance(admitted.ticket, InspectionTicket) else None,
    )
    if not (in_time and accepted):
        return
    if seal:
        HeldEvidence.objects.create(ticket=spent, voiceprint=accepted, jwes=seal.jwes)
    elif admitted.ticket.category == Category.ENROL:
        admitted.voiceprints.delete()
        accepted.save()
    elif result.adaptation and keep_adaptation(admitted.ticket, result.adaptation):
        SpentTicket.objects.filter(pk=spent.pk).update(adapted=True)
