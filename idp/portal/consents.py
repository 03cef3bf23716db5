from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from idp.accounts.guards import require_sign_in
from idp.consent.grants import shorten_consent, standing_consents, withdraw_consent
from idp.consent.models import ASKING, Consent
from idp.consent.periods import chosen_period, shorter_periods
from idp.portal.listing import page_of
from idp.voice.verdicts import close_tickets


@require_GET
@login_required
def consents(request: HttpRequest) -> HttpResponse:
    person, now = require_sign_in(request).person, timezone.now()
    standing = standing_consents(person, now=now).select_related("requester", "service")
    ended = person.consents.exclude(pk__in=standing).select_related("requester", "service")
    context = {
        "standing": [
            (each, shorter_periods(each.expires_at, now=now))
            for each in standing.order_by("given_at")
        ],
        "page": page_of(ended.order_by("-given_at"), request.GET.get("page")),
    }
    return render(request, "idp/portal/consents.html", context)


@require_POST
@login_required
def withdraw(request: HttpRequest, consent_id: UUID) -> HttpResponse:
    consent, now = _own(request, consent_id), timezone.now()
    withdraw_consent(consent, now=now)
    close_tickets(consent.voiceuse_set.all(), now=now)
    asker = consent.requester or "Sayso"
    messages.success(request, f"{asker} must ask you again before it uses your voice.")
    return redirect("portal:consents")


@require_POST
@login_required
def shorten(request: HttpRequest, consent_id: UUID) -> HttpResponse:
    consent, lasts = _own(request, consent_id), chosen_period(request.POST.get("days", ""))
    shorten_consent(consent, lasts, now=timezone.now())
    messages.success(request, "That consent now ends sooner.")
    return redirect("portal:consents")


def _own(request: HttpRequest, consent_id: UUID) -> Consent:
    # Consent to keep or adapt the voiceprint is ended by erasing what it covers.
    endable = require_sign_in(request).person.consents.filter(purpose__in=ASKING)
    return get_object_or_404(endable, pk=consent_id)
