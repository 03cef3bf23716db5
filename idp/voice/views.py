from datetime import datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from bca.protocol.messages import MAX_TAKE_SECONDS
from idp.accounts.guards import require_fresh_sign_in, require_sign_in
from idp.consent.grants import give_consent
from idp.consent.periods import chosen_period
from idp.login.models import LoginRequest
from idp.voice import steps
from idp.voice.adaptation import adaptation_consents
from idp.voice.advice import advice_for
from idp.voice.content_policy import allow_uploads_to
from idp.voice.models import VoiceStep, VoiceUse
from idp.voice.positions import RECORDING_STAGES, Position, Stage, other_verifiers, position
from idp.voice.routing import outdated_enrolments, voucher_for
from idp.voice.sealing import sealer
from idp.voice.tickets import begin_use
from idp.voice.verdicts import close_tickets, settle
from idp.voice.waiting import has_ever_enrolled
from voicecore.statements import MAX_READING_SECONDS

_DONE_MESSAGES: dict[str, str] = {
    VoiceStep.Goal.ENROL: "Your voice has been enrolled.",
    VoiceStep.Goal.APPROVE_PASSKEY: "Your passkey now counts in full.",
}


@require_GET
@login_required
def step_page(request: HttpRequest, step_id: UUID) -> HttpResponse:
    now, sign_in = timezone.now(), require_sign_in(request)
    step = get_object_or_404(VoiceStep, pk=step_id, person=sign_in.person)
    if not steps.belongs_to(step, sign_in, now=now):
        return redirect(step.return_url)  # A login that still stands opens a new step.
    # A reload leaves a ticket behind. Closing it refunds the attempt, or finds a lost accept.
    close_tickets(step.uses.all(), now=now)
    step.refresh_from_db()
    at = position(step, now=now)
    if at.stage == Stage.DONE:
        if step.goal in _DONE_MESSAGES:
            messages.success(request, _DONE_MESSAGES[step.goal])
        return redirect(step.return_url)
    if at.stage in (Stage.VOUCH, Stage.ENROL):
        require_fresh_sign_in(request)
    context = _page_context(step, at, now=now)
    template: str = at.stage if at.manifest else "held_up"
    if step.goal == VoiceStep.Goal.SIGN:
        context |= sealer().page_context(step)
        if at.stage == Stage.CHECK:
            template, context["max_seconds"] = "statement", MAX_READING_SECONDS
    response = render(request, f"idp/voice/{template}.html", context)
    if at.issued and at.stage in RECORDING_STAGES:
        allow_uploads_to(at.issued.service.origin, response)
    return response


def _page_context(step: VoiceStep, at: Position, *, now: datetime) -> dict[str, Any]:
    last = step.uses.order_by("requested_at").last()
    given = step.person.consents.filter(
        requester=step.requester, purpose=step.purpose, service=step.service_id
    )
    return {
        "step": step,
        "at": at,
        "login": LoginRequest.objects.filter(voice_step=step).first(),
        "others": other_verifiers(step, at, now=now),
        "stopped": advice_for(last) if last and last.outcome == VoiceUse.Outcome.ABORTED else "",
        "expired": given.filter(withdrawn_at=None, renewed=False, expires_at__lte=now).first(),
        "will_wait": has_ever_enrolled(step.person) and not steps.is_vouched_for(step, now=now),
        "is_outdated": _is_outdated(step, at),
        "can_be_vouched_for": at.stage == Stage.WAITING and voucher_for(step.person, now=now),
        "may_adapt": step.enrolled and _may_adapt(step, at, now=now),
        "max_seconds": MAX_TAKE_SECONDS,
        "sample_voice_url": settings.SAMPLE_VOICE_URL,
    }


def _is_outdated(step: VoiceStep, at: Position) -> bool:
    if not (at.manifest and at.stage == Stage.ENROL):
        return False
    return outdated_enrolments(at.manifest.service).filter(person=step.person).exists()


def _may_adapt(step: VoiceStep, at: Position, *, now: datetime) -> bool:
    if not (at.manifest and at.manifest.service.adapts):
        return False
    agreed = adaptation_consents(step.person, now=now).filter(service=at.manifest.service.id)
    return not agreed.exists()


@require_POST
@transaction.atomic
def consent(request: HttpRequest, step_id: UUID) -> HttpResponse:
    now, lasts = timezone.now(), chosen_period(request.POST.get("days"))
    step = steps.own_step(step_id, require_sign_in(request), now=now)
    at = position(step, now=now)
    # If the terms changed while the page was open, the person must read the new ones.
    if at.manifest and request.POST.get("agreed_to") == at.digest:
        service_id = at.manifest.service.id
        for terms in at.terms:
            give_consent(step.person, terms, service_id=service_id, lasts=lasts, now=now)
    return redirect("voice:step", step.id)


@require_POST
def switch(request: HttpRequest, step_id: UUID) -> HttpResponse:
    now = timezone.now()
    step = steps.own_step(step_id, require_sign_in(request), now=now)
    steps.switch_verifier(step, request.POST.get("service", ""), now=now)
    return redirect("voice:step", step.id)


@require_POST
def wait(request: HttpRequest, step_id: UUID) -> HttpResponse:
    steps.forgo_vouching(steps.own_step(step_id, require_sign_in(request), now=timezone.now()))
    return redirect("voice:step", step_id)


@require_POST
def ticket(request: HttpRequest, step_id: UUID) -> JsonResponse:
    now, sign_in = timezone.now(), require_sign_in(request)
    step = steps.own_step(step_id, sign_in, now=now)
    stage, digest = request.POST.get("stage", ""), request.GET.get("shown", "")
    issued = begin_use(step, sign_in, shown=(stage, digest), now=now)
    answer: dict[str, object] = {
        "ticket": issued.token,
        "use": issued.use.id,
        "prompts": issued.use.prompts,
        "upload_url": issued.upload_url,
    }
    if seal := issued.seal:
        answer |= {
            "prompts": [seal.statement.spoken],
            "phrases": [phrase.display for phrase in seal.statement.phrases],
            "enclosures": {"statement": seal.statement.to_json(), "certificate": seal.certificate},
        }
    return JsonResponse(answer, status=201)


@require_POST
def outcome(request: HttpRequest, step_id: UUID) -> JsonResponse:
    now = timezone.now()
    step = steps.own_step(step_id, require_sign_in(request), now=now)
    use = settle(get_object_or_404(step.uses, pk=request.POST.get("use")), now=now)
    step.refresh_from_db()
    answer = {
        "outcome": use.outcome,
        "advice": advice_for(use),
        "good_prompts": use.good_prompts,
        "missed_phrases": use.missed_phrases,
        "stage": position(step, now=now).stage,
    }
    return JsonResponse(answer)
