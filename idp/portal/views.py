from uuid import UUID

from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from bca.services.manifests import newest_manifest, read_manifest
from idp.accounts.guards import require_fresh_sign_in, require_sign_in
from idp.accounts.sessions import Factor
from idp.consent.grants import standing_consents, withdraw_consent
from idp.consent.models import Purpose
from idp.voice.advice import advice_for
from idp.voice.erasure import erase_voice
from idp.voice.models import Enrolment, VoiceStep
from idp.voice.steps import open_step, scorable_enrolment
from idp.voice.verdicts import close_tickets
from idp.voice.waiting import passkey_waits, waiting_passkeys

USES_PER_PAGE = 20


@require_GET
@login_required
def home(request: HttpRequest) -> HttpResponse:
    person = require_sign_in(request).person
    uses = person.voice_uses.select_related("requester", "manifest__service")
    page = Paginator(uses.order_by("-requested_at"), USES_PER_PAGE).get_page(
        request.GET.get("page")
    )
    enrolment = Enrolment.objects.filter(person=person).select_related("service").first()
    service = enrolment and read_manifest(newest_manifest()).service
    context = {
        "enrolment": enrolment,
        "outdated": service and not scorable_enrolment(person, service),
        "waiting": enrolment and enrolment.counts_from > timezone.now(),
        "consents": standing_consents(person, now=timezone.now())
        .select_related("requester")
        .order_by("given_at"),
        "page": page,
        "uses": [(use, advice_for(use)) for use in page],
    }
    return render(request, "idp/portal/home.html", context)


@require_GET
@login_required
def security(request: HttpRequest) -> HttpResponse:
    person = require_sign_in(request).person
    held = Authenticator.objects.filter(user=person).order_by("created_at")
    waits = passkey_waits(person, now=timezone.now())
    by_type = {each.type: each for each in held}
    codes = by_type.get(Factor.RECOVERY_CODE)
    context = {
        "passkeys": [(key, waits.get(key.pk)) for key in held if key.type == Factor.PASSKEY],
        "totp": by_type.get(Factor.TOTP),
        "has_second_factor": bool(held),
        "codes_left": len(codes.wrap().get_unused_codes()) if codes else 0,
    }
    return render(request, "idp/portal/security.html", context)


@require_POST
@login_required
def withdraw(request: HttpRequest, consent_id: UUID) -> HttpResponse:
    person, now = require_sign_in(request).person, timezone.now()
    # Consent to keep the voiceprint is withdrawn by erasing it.
    consent = get_object_or_404(person.consents.exclude(purpose=Purpose.ACCOUNT), pk=consent_id)
    withdraw_consent(consent, now=now)
    close_tickets(consent.voiceuse_set.all(), now=now)
    asker = consent.requester or "Sayso"
    messages.success(request, f"{asker} must ask you again before it uses your voice.")
    return redirect("portal:home")


@require_http_methods(["GET", "POST"])
@login_required
def erase(request: HttpRequest) -> HttpResponse:
    require_fresh_sign_in(request)
    if request.method == "GET":
        return render(request, "idp/portal/erase.html")
    person, now = require_sign_in(request).person, timezone.now()
    erase_voice(person, now=now)
    close_tickets(person.voice_uses.all(), now=now)
    messages.success(request, "Your consents are withdrawn and your voiceprint is being erased.")
    return redirect("portal:home")


@require_POST
@login_required
def enrol(request: HttpRequest) -> HttpResponse:
    sign_in, back = require_sign_in(request), reverse("portal:home")
    step = open_step(sign_in, VoiceStep.Goal.ENROL, return_url=back, now=timezone.now())
    return redirect("voice:step", step.id)


@require_POST
@login_required
def vouch_for_passkey(request: HttpRequest, passkey_id: int) -> HttpResponse:
    sign_in, now = require_sign_in(request), timezone.now()
    passkey = get_object_or_404(waiting_passkeys(now=now), pk=passkey_id, user=sign_in.person)
    goal, back = VoiceStep.Goal.APPROVE_PASSKEY, reverse("mfa_index")
    step = open_step(sign_in, goal, return_url=back, passkey_id=passkey.pk, now=now)
    return redirect("voice:step", step.id)
