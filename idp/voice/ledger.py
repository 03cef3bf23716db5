"""Writing a use to the person's list and to the log, in one transaction."""

from collections.abc import Mapping
from datetime import datetime

from bca.log import records
from bca.log.format import RecordType
from bca.protocol.messages import Finding
from idp.accounts.models import Person
from idp.consent.models import Consent
from idp.controls.alerts import tell_of
from idp.controls.pseudonyms import ACCOUNT_DELETED, erase_bodies
from idp.voice.backchannel import SignedVerdict
from idp.voice.models import VoiceUse


def record_request(use: VoiceUse, *, adaptation: Consent | None = None, now: datetime) -> None:
    use.save(force_insert=True)
    body = {
        **_subject(use),
        "purpose": use.consent and use.consent.purpose,
        "consent": use.consent and str(use.consent.id),
        "manifest": use.manifest_id,
        **({"adaptation": str(adaptation.id)} if adaptation else {}),
    }
    _append(RecordType.USE_REQUESTED, body, use, now=now)


def record_conclusion(
    use: VoiceUse, outcome: str, *, reason: str, signed: SignedVerdict | None, now: datetime
) -> None:
    use.outcome, use.reason = outcome, reason
    use.faulty_takes = list(signed.verdict.faulty_takes) if signed else []
    use.missed_phrases = list(signed.verdict.missed_phrases) if signed else []
    use.adapted = signed is not None and signed.verdict.adapted
    use.save(update_fields=["outcome", "reason", "faulty_takes", "missed_phrases", "adapted"])
    body = {
        **_subject(use),
        "outcome": outcome,
        "reason": reason,
        "verdict": signed and signed.token,
        **({"adapted": True} if use.adapted else {}),
    }
    is_kept = _append(RecordType.USE_CONCLUDED, body, use, now=now)
    nothing_arrived = signed is not None and signed.verdict.finding == Finding.ABANDONED
    if is_kept and not nothing_arrived:
        tell_of(use)


def _append(kind: RecordType, body: Mapping[str, object], use: VoiceUse, *, now: datetime) -> bool:
    """Return whether the body stays. A verifier can answer after the account has been deleted."""
    record = records.append(kind, body, now=now)
    if Person.objects.filter(pk=use.person_id, deleted_at=None).exists():
        return True
    erase_bodies([record.pk], reason=ACCOUNT_DELETED, now=now)
    return False


def _subject(use: VoiceUse) -> dict[str, str | None]:
    return {
        "use": use.id,
        "pseudonym": use.pseudonym,
        "service": use.manifest.service_id,
        "category": use.category,
        "requester": use.requester.client_id if use.requester else None,
    }
