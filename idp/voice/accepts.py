"""What an accepted check or enrolment changes."""

from datetime import datetime, timedelta

from bca.protocol.messages import Category
from bca.services.manifests import read_manifest
from idp.accounts.notices import notify
from idp.controls.limits import voiceprint_retention
from idp.voice.backchannel import SignedVerdict
from idp.voice.erasure import drop_enrolment
from idp.voice.models import PasskeyApproval, VoiceHistory, VoiceStep, VoiceUse
from idp.voice.sealing import sealer
from idp.voice.steps import is_vouched_for
from idp.voice.waiting import WAIT


def accept_check(use: VoiceUse, signed: SignedVerdict, *, now: datetime) -> None:
    if use.category == Category.SEAL:
        sealer().keep(use, signed, now=now)
    checked = use.person.enrolments.filter(service=use.manifest.service_id)
    checked.update(keep_until=now + _retention(use))
    if not (step := use.step):
        return
    if _only_vouches(use, step):
        step.vouching_use = use
    else:
        step.accepted_use = use
        if step.passkey_id:
            PasskeyApproval.objects.get_or_create(passkey_id=step.passkey_id)
    step.save(update_fields=["accepted_use", "vouching_use"])


def accept_enrolment(
    use: VoiceUse, signed: SignedVerdict, history: VoiceHistory, *, now: datetime
) -> None:
    service, step = read_manifest(use.manifest).service, use.step
    vouched_for = step is not None and is_vouched_for(step, now=use.requested_at)
    waits = history.first_enrolled_at is not None and not vouched_for
    if replaced := use.person.enrolments.filter(service=service.id).first():
        drop_enrolment(replaced, now=now)
    enrolment = use.person.enrolments.create(
        service_id=service.id,
        model_id=service.model_id,
        voiceprint=use.voiceprint,
        model_commitment=signed.verdict.model_commitment or "",
        enrolled_at=now,
        counts_from=now + WAIT if waits else now,
        keep_until=now + _retention(use),
    )
    history.first_enrolled_at = history.first_enrolled_at or now
    history.save()
    if step and _is_with_own_verifier(use, step):
        step.enrolled = True
        step.save(update_fields=["enrolled"])
    notify(use.person, "Your voice has been enrolled", "voice_enrolled", enrolment=enrolment)


def _only_vouches(use: VoiceUse, step: VoiceStep) -> bool:
    """Whether this was anything but the check that the step's requester asked for."""
    is_for_requester = use.consent is not None and use.consent.purpose == step.purpose
    is_asked_for = is_for_requester and _is_with_own_verifier(use, step)
    return step.goal == VoiceStep.Goal.ENROL or not is_asked_for


def _is_with_own_verifier(use: VoiceUse, step: VoiceStep) -> bool:
    service = use.manifest.service
    return step.service_id == service.id if step.service_id else service.is_embedded


def _retention(use: VoiceUse) -> timedelta:
    return voiceprint_retention(read_manifest(use.manifest).service)
