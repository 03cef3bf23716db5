"""Writing a use to the person's list and to the log, in one transaction."""

from datetime import datetime

from bca.log import records
from bca.log.format import RecordType
from idp.voice.backchannel import SignedVerdict
from idp.voice.models import VoiceUse


def record_request(use: VoiceUse, *, now: datetime) -> None:
    use.save(force_insert=True)
    body = {
        **_subject(use),
        "purpose": use.consent and use.consent.purpose,
        "consent": use.consent and str(use.consent.id),
        "manifest": use.manifest_id,
    }
    records.append(RecordType.USE_REQUESTED, body, now=now)


def record_conclusion(
    use: VoiceUse, outcome: str, *, reason: str, signed: SignedVerdict | None, now: datetime
) -> None:
    use.outcome, use.reason = outcome, reason
    use.faulty_takes = list(signed.verdict.faulty_takes) if signed else []
    use.missed_phrases = list(signed.verdict.missed_phrases) if signed else []
    use.save(update_fields=["outcome", "reason", "faulty_takes", "missed_phrases"])
    body = {
        **_subject(use),
        "outcome": outcome,
        "reason": reason,
        "verdict": signed and signed.token,
    }
    records.append(RecordType.USE_CONCLUDED, body, now=now)


def _subject(use: VoiceUse) -> dict[str, str | None]:
    return {
        "use": use.id,
        "pseudonym": use.pseudonym,
        "service": use.manifest.service_id,
        "category": use.category,
        "requester": use.requester.client_id if use.requester else None,
    }
