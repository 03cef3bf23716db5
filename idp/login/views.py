from datetime import datetime
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from idp.accounts.guards import ask_for
from idp.accounts.sessions import Factor, SignIn
from idp.login import policy, routes
from idp.login.models import LoginRequest
from idp.login.pending import LIFETIME, pending_login
from idp.voice.models import VoiceStep
from idp.voice.steps import belongs_to, open_step
from idp.voice.waiting import has_ever_enrolled


def interact(
    request: HttpRequest,
    login: LoginRequest,
    sign_in: SignIn | None,
    need: policy.Decision,
    *,
    now: datetime,
) -> HttpResponse:
    """Show, or lead to, the page that meets a stored login's next need."""
    here = login.get_absolute_url()
    if sign_in is None:
        return redirect_to_login(here)
    match need:
        case policy.NeedsSignIn(factor=Factor() as factor):
            return ask_for(factor, then=here)
        case policy.NeedsPasskey():
            return ask_for(Factor.PASSKEY, then=here, only=True)
        case policy.NeedsVoice():
            return redirect("voice:step", _voice_step(login, sign_in, now=now).id)
        case policy.NeedsNewFactor(level=level):
            context = {
                "login": login,
                "level": level,
                "passkeys": policy.Passkeys.of(sign_in, now=now),
                "will_wait": has_ever_enrolled(sign_in.person),
            }
            return render(request, "idp/login/new_factor.html", context)
    scopes = login.parameters.get("scope", "").split()
    return render(request, "idp/login/confirm.html", {"login": login, "scopes": scopes})


def _voice_step(login: LoginRequest, sign_in: SignIn, *, now: datetime) -> VoiceStep:
    if login.voice_step and belongs_to(login.voice_step, sign_in, now=now):
        return login.voice_step
    login.voice_step = open_step(
        sign_in,
        VoiceStep.Goal.LOGIN,
        requester=login.application,
        return_url=login.get_absolute_url(),
        expires_at=login.created_at + LIFETIME,
        now=now,
    )
    login.save(update_fields=["voice_step"])
    return login.voice_step


@require_POST
@login_required
def choose(request: HttpRequest, login_id: UUID) -> HttpResponse:
    login = pending_login(login_id, now=timezone.now())
    routes.choose(login, request.POST.get("choice", ""))
    return redirect(login)
