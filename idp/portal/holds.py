"""Pausing, reporting a use, and securing the account afterwards."""

from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from idp.accounts.guards import require_fresh_sign_in, require_sign_in
from idp.accounts.models import Person
from idp.controls import freezing, pausing
from idp.controls.links import Link, open_link
from idp.controls.models import controls_of
from idp.portal.activity import own_use
from idp.portal.listing import uses_of
from idp.voice.models import VoiceUse
from idp.voice.waiting import WAIT


@require_POST
@login_required
def pause(request: HttpRequest) -> HttpResponse:
    pausing.pause(require_sign_in(request).person, now=timezone.now())
    return redirect("portal:home")


@require_POST
@login_required
def resume(request: HttpRequest) -> HttpResponse:
    require_fresh_sign_in(request)
    pausing.resume(require_sign_in(request).person, now=timezone.now())
    messages.success(request, "The pause has ended.")
    return redirect("portal:home")


@require_http_methods(["GET", "POST"])
@login_required
def report(request: HttpRequest, use_id: str) -> HttpResponse:
    person = require_sign_in(request).person
    return _report(request, person, own_use(person, use_id))


@require_http_methods(["GET", "POST"])
def report_by_link(request: HttpRequest, token: str) -> HttpResponse:
    link = open_link(token)
    if link.is_spent:
        return render(request, "idp/portal/frozen.html", {"was_spent": True})
    use = uses_of(link.person).filter(pk=link.use_id).first()
    return _report(request, link.person, use, link=link)


def _report(
    request: HttpRequest, person: Person, use: VoiceUse | None, *, link: Link | None = None
) -> HttpResponse:
    if request.method == "GET":  # Mail scanners follow links.
        return render(request, "idp/portal/report.html", {"use": use})
    is_own_browser = request.user == person
    freezing.freeze(person, use, link=link, now=timezone.now())
    if is_own_browser:
        logout(request)
    return redirect("portal:frozen")


@require_GET
def frozen(request: HttpRequest) -> HttpResponse:
    return render(request, "idp/portal/frozen.html")


@require_GET
@login_required
def secure(request: HttpRequest) -> HttpResponse:
    person = require_sign_in(request).person
    context = {
        "controls": controls_of(person),
        "factors": Authenticator.objects.filter(user=person).order_by("-created_at"),
        "voices": person.enrolments.select_related("service").order_by("-enrolled_at"),
        "trusted": freezing.trusted_passkeys(person),
        "wait_hours": int(WAIT.total_seconds() // 3600),
    }
    return render(request, "idp/portal/secure.html", context)


@require_POST
@login_required
def unfreeze(request: HttpRequest) -> HttpResponse:
    require_fresh_sign_in(request)
    if freezing.ask_to_unfreeze(require_sign_in(request), now=timezone.now()):
        return redirect("portal:secure")
    messages.success(request, "Your voice is no longer frozen.")
    return redirect("portal:home")
