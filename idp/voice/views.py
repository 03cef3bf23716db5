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
from idp.hashing import sha256_hex
from idp.login.models import LoginRequest
from idp.voice.advice import advice_for
from idp.voice.models import VoiceStep
from idp.voice.sealing import sealer
from idp.voice.steps import Position, Stage, belongs_to, own_step, position, was_accepted
from idp.voice.tickets import begin_use
from idp.voice.verdicts import close_tickets, settle
from idp.voice.waiting import has_ever_enrolled
from voicecore.statements import MAX_READING_SECONDS

_TEMPLATES = {Stage.CONSENT: "consent", Stage.ENROL: "enrol", Stage.CHECK: "check"}
_DONE_MESSAGES: dict[str, str] = {
    VoiceStep.Goal.ENROL: "Your voice has been enrolled.",
    VoiceStep.Goal.APPROVE_PASSKEY: "Your passkey now counts in full.",
}


def _terms_digest(at: Position) -> str:
    return sha256_hex("\n".join(terms.text for terms in at.terms))


@require_GET
@login_required
def step_page(request: HttpRequest, step_id: UUID) -> HttpResponse:
    now, sign_in = timezone.now(), require_sign_in(request)
    step = get_object_or_404(VoiceStep, pk=step_id, person=sign_in.person)
    if not belongs_to(step, sign_in, now=now):
        return redirect(step.return_url)  # A login that still stands opens a new step.
    # A reload leaves a ticket behind. Closing it refunds the attempt, or finds a lost accept.
    close_tickets(step.uses.all(), now=now)
    step.refresh_from_db()
    at = position(step, now=now)
    if at.stage == Stage.DONE:
        if step.goal in _DONE_MESSAGES:
            messages.success(request, _DONE_MESSAGES[step.goal])
        return redirect(step.return_url)
    if at.stage == Stage.ENROL:
        require_fresh_sign_in(request)
    context = {
        "step": step,
        "at": at,
        "terms_digest": _terms_digest(at),
        "login": LoginRequest.objects.filter(voice_step=step).first(),
        "will_wait": has_ever_enrolled(step.person) and not was_accepted(step, now=now),
        "max_seconds": MAX_TAKE_SECONDS,
        "sample_voice_url": settings.SAMPLE_VOICE_URL,
    }
    template = _TEMPLATES.get(at.stage, "held_up")
    if step.goal == VoiceStep.Goal.SIGN:
        context |= sealer().page_context(step)
        if at.stage == Stage.CHECK:
            template, context["max_seconds"] = "statement", MAX_READING_SECONDS
    return render(request, f"idp/voice/{template}.html", context)


@require_POST
@transaction.atomic
def consent(request: HttpRequest, step_id: UUID) -> HttpResponse:
    now = timezone.now()
    step = own_step(step_id, require_sign_in(request), now=now)
    at = position(step, now=now)
    # If the terms changed while the page was open, the person must read the new ones.
    if at.manifest and request.POST.get("agreed_to") == _terms_digest(at):
        for terms in at.terms:
            give_consent(step.person, terms, service_id=at.manifest.service.id, now=now)
    return redirect("voice:step", step.id)


@require_POST
def ticket(request: HttpRequest, step_id: UUID) -> JsonResponse:
    now, sign_in = timezone.now(), require_sign_in(request)
    step = own_step(step_id, sign_in, now=now)
    issued = begin_use(step, sign_in, expected=request.POST.get("stage", ""), now=now)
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
    step = own_step(step_id, require_sign_in(request), now=now)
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
