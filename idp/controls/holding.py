"""What is held about a person's voice: enrolments, consents, uses, holds and the log's records."""

from collections.abc import Iterator
from datetime import datetime

from bca.authority.issuance import roots_pem
from bca.log.models import Record
from bca.log.proofs import receipts
from idp.accounts.models import Person
from idp.consent.models import Consent
from idp.controls import wording
from idp.controls.hooks import File, Holding, register
from idp.controls.models import Controls, Deletion, HoldChange, controls_of
from idp.controls.pseudonyms import record_ids_of, services_knowing
from idp.login.models import LoginRequest
from idp.voice.erasure import erase_voice
from idp.voice.models import Enrolment, VoiceHistory, VoiceStep, VoiceUse

_PROOFS_AT_ONCE = 200


def _export(person: Person, now: datetime) -> Iterator[File]:
    controls, history = controls_of(person), VoiceHistory.objects.filter(person=person)
    voice = {
        "audit_ids": [
            {"verifier": each.name, "service": each.id, "pseudonym": person.alias(each.id)}
            for each in services_knowing(person)
        ],
        "enrolments": list(
            person.enrolments.values(
                "service", "model_id", "enrolled_at", "counts_from", "keep_until"
            )
        ),
        "login_copies": [_login_copy(each) for each in person.enrolments.exclude(login_copy="")],
        "attempts": history.values(
            "failures", "unclear", "last_miss_at", "first_enrolled_at"
        ).first(),
        "requests_under_way": list(
            VoiceStep.objects.filter(person=person).values("goal", "asked_by", "expires_at")
        ),
        "alerts": controls.alerts,
        "paused_at": controls.paused_at,
        "frozen_at": controls.frozen_at,
        "unfreezes_at": controls.thaws_at,
        "pauses_and_freezes": list(person.hold_changes.order_by("at").values("kind", "use", "at")),
    }
    yield "voice.json", voice
    consents = person.consents.select_related("requester").order_by("given_at")
    yield "consents.json", [_consent(each) for each in consents]
    uses = person.voice_uses.select_related("requester").order_by("requested_at")
    yield "uses.json", [_use(each) for each in uses]
    yield from _proofs(person, now)


def _login_copy(enrolment: Enrolment) -> dict[str, object]:
    changes = enrolment.adaptations().order_by("requested_at")
    return {
        "service": enrolment.service_id,
        "adapted_by": list(changes.values("id", "requested_at")),
    }


def _consent(consent: Consent) -> dict[str, object]:
    return {
        "id": consent.id,
        "requester": consent.requester.name if consent.requester else "Sayso",
        "purpose": consent.purpose,
        "service": consent.service_id,
        "terms": consent.terms,
        "given_at": consent.given_at,
        "expires_at": consent.expires_at,
        "withdrawn_at": consent.withdrawn_at,
    }


def _use(use: VoiceUse) -> dict[str, object]:
    return {
        "id": use.id,
        "at": use.requested_at,
        "requester": wording.asker(use),
        "kind": use.category,
        "outcome": use.outcome or None,
        "reason": use.reason or None,
        "login_copy": bool(use.login_copy),
        "adapted": use.adapted,
        "prompts": use.prompts,
        "consent": use.consent_id,
        "manifest": use.manifest_id,
    }


def _proofs(person: Person, now: datetime) -> Iterator[File]:
    yield "proofs/root.pem", roots_pem().encode()
    ids = record_ids_of(person)
    for start in range(0, len(ids), _PROOFS_AT_ONCE):
        batch = list(Record.objects.filter(pk__in=ids[start : start + _PROOFS_AT_ONCE]))
        for receipt in receipts(batch, now=now):
            yield f"proofs/{receipt.index}-{receipt.type}.json", receipt.model_dump()


def _erase(person: Person, now: datetime) -> None:
    """Uses and consents go later, in `finish_deletions`, as an open ticket still needs them."""
    erase_voice(person, now=now)
    steps = VoiceStep.objects.filter(person=person)
    LoginRequest.objects.filter(voice_step__in=steps).delete()
    steps.delete()
    person.hold_changes.all().delete()
    Controls.objects.filter(person=person).delete()


register(
    Holding(
        models=(
            Enrolment,
            VoiceHistory,
            VoiceStep,
            LoginRequest,
            VoiceUse,
            Consent,
            Controls,
            HoldChange,
            Deletion,
        ),
        export=_export,
        erase=_erase,
    )
)
