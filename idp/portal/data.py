"""Downloading, erasing and deleting, and the policy on what is kept."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from bca.protocol.messages import Category
from bca.services.directory import listed_services
from common.downloads import saved_as
from idp.accounts import browsers
from idp.accounts.guards import require_fresh_sign_in, require_sign_in
from idp.consent.periods import LONGEST
from idp.consent.terms import period_in_words
from idp.controls import limits
from idp.controls.deletion import delete_account
from idp.controls.export import export_data
from idp.controls.pseudonyms import services_knowing
from idp.voice.erasure import erase_voice
from idp.voice.verdicts import close_tickets


@require_GET
@login_required
def data(request: HttpRequest) -> HttpResponse:
    person = require_sign_in(request).person
    unconfirmed = person.voice_uses.filter(category=Category.ERASE, outcome="")
    context = {"unconfirmed": unconfirmed.select_related("manifest__service")}
    return render(request, "idp/portal/data.html", context)


@require_POST
@login_required
def download(request: HttpRequest) -> StreamingHttpResponse:
    require_fresh_sign_in(request)
    now = timezone.now()
    return StreamingHttpResponse(
        export_data(require_sign_in(request).person, now=now),
        content_type="application/zip",
        headers=saved_as(f"sayso-data-{now:%Y-%m-%d}.zip"),
    )


@require_http_methods(["GET", "POST"])
@login_required
def erase(request: HttpRequest, service_id: str | None = None) -> HttpResponse:
    require_fresh_sign_in(request)
    person, now = require_sign_in(request).person, timezone.now()
    service = get_object_or_404(services_knowing(person), pk=service_id) if service_id else None
    if request.method == "GET":
        return render(request, "idp/portal/erase.html", {"service": service})
    erase_voice(person, service_id=service_id, now=now)
    uses = person.voice_uses.all()
    close_tickets(uses.filter(manifest__service=service) if service else uses, now=now)
    messages.success(request, "Your consents are withdrawn and your voiceprint is being erased.")
    return redirect("portal:home")


@require_http_methods(["GET", "POST"])
@login_required
def delete(request: HttpRequest) -> HttpResponse:
    require_fresh_sign_in(request)
    person = require_sign_in(request).person
    if request.method == "GET":
        return render(request, "idp/portal/delete.html")
    typed = request.POST.get("email", "")
    if typed.strip().casefold() != person.email.casefold():
        context = {"typed": typed, "mistyped": True}
        return render(request, "idp/portal/delete.html", context, status=400)
    delete_account(person, now=timezone.now())
    logout(request)
    messages.success(request, "Your account has been deleted.")
    return redirect(settings.LOGIN_URL)


@require_GET
def retention(request: HttpRequest) -> HttpResponse:
    services = [listing.manifest.service for listing in listed_services(timezone.now())]
    context = {
        "voiceprint": period_in_words(limits.VOICEPRINT.days),
        "history": period_in_words(limits.HISTORY.days),
        "consent": period_in_words(LONGEST.days),
        "browser": period_in_words(browsers.kept_for().days),
        "verifiers": [
            {
                "name": each.name,
                "voiceprint": period_in_words(limits.voiceprint_retention(each).days),
                "audio_days": max(function.audio_retention_days for function in each.functions),
            }
            for each in services
        ],
    }
    return render(request, "idp/portal/retention.html", context)
