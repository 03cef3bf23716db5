"""Turning adaptation on and off."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_POST

from bca.services.manifests import newest_manifest, read_manifest
from idp.accounts.guards import require_fresh_sign_in, require_sign_in
from idp.controls.pseudonyms import services_knowing
from idp.hashing import sha256_hex
from idp.voice.adaptation import adaptation_terms, start_adapting, stop_adapting
from idp.voice.verdicts import close_tickets


@require_http_methods(["GET", "POST"])
@login_required
def turn_on(request: HttpRequest, service_id: str) -> HttpResponse:
    person = require_sign_in(request).person
    get_object_or_404(services_knowing(person), pk=service_id)
    require_fresh_sign_in(request)
    service = read_manifest(newest_manifest(service_id)).service
    terms, back = adaptation_terms(person, service), _way_back(request)
    digest = sha256_hex(terms.text)
    # If the terms changed while the page was open, the person must read the new ones.
    if request.POST.get("agreed_to") != digest:
        context = {"terms": terms, "digest": digest, "back": back}
        return render(request, "idp/portal/adapt.html", context)
    start_adapting(person, service, now=timezone.now())
    messages.success(request, "Adaptation is on. You can turn it off in your account.")
    return redirect(back)


@require_POST
@login_required
def turn_off(request: HttpRequest, service_id: str) -> HttpResponse:
    person = require_sign_in(request).person
    get_object_or_404(services_knowing(person), pk=service_id)
    now = timezone.now()
    stop_adapting(person, service_id=service_id, now=now)
    # A ticket that is already out names the copy, and the verifier has yet to hear of its erasure.
    naming = person.voice_uses.filter(manifest__service=service_id).exclude(login_copy="")
    close_tickets(naming, now=now)
    messages.success(request, "Adaptation is off. Sign-ins use only the voice that you enrolled.")
    return redirect("portal:home")


def _way_back(request: HttpRequest) -> str:
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_ours else reverse("portal:home")
