from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from idp.accounts.browsers import signed_in_browsers
from idp.accounts.guards import require_sign_in
from idp.accounts.sessions import Factor
from idp.controls.hooks import holdings

_BROWSERS_SHOWN = 50


@require_GET
@login_required
def devices(request: HttpRequest) -> HttpResponse:
    sign_in, now = require_sign_in(request), timezone.now()
    person = sign_in.person
    panels = [holding.panel(person, now) for holding in holdings() if holding.panel]
    context = {
        "browsers": signed_in_browsers(person, now=now)[:_BROWSERS_SHOWN],
        "here": sign_in.session_id,
        "passkeys": Authenticator.objects.filter(user=person, type=Factor.PASSKEY),
        "panels": [render_to_string(each.template, dict(each.context), request) for each in panels],
    }
    return render(request, "idp/portal/devices.html", context)


@require_POST
@login_required
def sign_out(request: HttpRequest, session_id: str | None = None) -> HttpResponse:
    """End one session, or every other."""
    sign_in = require_sign_in(request)
    others = sign_in.person.browsers.exclude(pk=sign_in.session_id)
    if session_id:
        others = others.filter(pk=get_object_or_404(others, pk=session_id).pk)
    others.update(ended=True)
    which = "That browser is" if session_id else "Every other browser is"
    messages.success(request, f"{which} signed out.")
    return redirect("portal:devices")
