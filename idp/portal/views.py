"""The portal's first page, and the page of sign-in factors."""

from dataclasses import dataclass
from datetime import datetime

from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from bca.services.directory import Listing
from idp.accounts.guards import require_fresh_sign_in, require_sign_in
from idp.accounts.models import Person
from idp.accounts.sessions import Factor
from idp.consent.grants import standing_consents
from idp.consent.models import ASKING
from idp.controls.alerts import choose_alerts
from idp.controls.models import Alerts, controls_of
from idp.portal.listing import page_of, uses_of
from idp.voice.adaptation import adaptation_consents
from idp.voice.models import Enrolment, VoiceStep
from idp.voice.routing import listings_for, scorable_enrolment
from idp.voice.steps import open_step
from idp.voice.waiting import passkey_waits, waiting_passkeys

_RECENT_USES = 8


@dataclass(frozen=True, slots=True)
class Voice:
    """How a person stands with one verifier."""

    listing: Listing
    enrolment: Enrolment | None
    outdated: bool
    waiting: bool
    adapting: bool = False

    @property
    def may_adapt(self) -> bool:
        is_in_use = self.enrolment is not None and self.listing.usable and not self.outdated
        return is_in_use and self.listing.manifest.service.adapts


@require_GET
@login_required
def home(request: HttpRequest) -> HttpResponse:
    person, now = require_sign_in(request).person, timezone.now()
    allowed = standing_consents(person, now=now).filter(purpose__in=ASKING)
    context = {
        "controls": controls_of(person),
        "alerts": list(Alerts),
        "voices": _voices(person, now=now),
        "consents": allowed.select_related("requester", "service").order_by("given_at"),
        "page": page_of(uses_of(person), None, size=_RECENT_USES),
    }
    return render(request, "idp/portal/home.html", context)


def _voices(person: Person, *, now: datetime) -> list[Voice]:
    enrolments = {each.service_id: each for each in person.enrolments.all()}
    adapting = set(adaptation_consents(person, now=now).values_list("service", flat=True))
    voices = []
    for listing in listings_for(None, now=now):
        if enrolment := enrolments.get(listing.service.id):
            outdated = not scorable_enrolment(person, listing.manifest.service)
            waiting, adapts = enrolment.counts_from > now, listing.service.id in adapting
            voices.append(Voice(listing, enrolment, outdated, waiting, adapts))
        elif listing.usable:
            voices.append(Voice(listing, None, outdated=False, waiting=False))
    return voices


@require_POST
@login_required
def alerts(request: HttpRequest) -> HttpResponse:
    require_fresh_sign_in(request)
    if (choice := request.POST.get("alerts", "")) not in Alerts.values:
        raise BadRequest("Choose one of the alerts on the page.")
    choose_alerts(require_sign_in(request).person, Alerts(choice))
    messages.success(request, "Your alerts have been saved.")
    return redirect("portal:home")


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
def enrol(request: HttpRequest) -> HttpResponse:
    step = open_step(
        require_sign_in(request),
        VoiceStep.Goal.ENROL,
        service_id=request.POST.get("service") or None,
        return_url=reverse("portal:home"),
        now=timezone.now(),
    )
    return redirect("voice:step", step.id)


@require_POST
@login_required
def vouch_for_passkey(request: HttpRequest, passkey_id: int) -> HttpResponse:
    sign_in, now = require_sign_in(request), timezone.now()
    passkey = get_object_or_404(waiting_passkeys(now=now), pk=passkey_id, user=sign_in.person)
    goal, back = VoiceStep.Goal.APPROVE_PASSKEY, reverse("mfa_index")
    step = open_step(sign_in, goal, return_url=back, passkey_id=passkey.pk, now=now)
    return redirect("voice:step", step.id)
