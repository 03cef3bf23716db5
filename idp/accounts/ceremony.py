"""A passkey ceremony for scripts, which can ask for the PRF output in the same touch."""

from allauth.mfa.webauthn.forms import ReauthenticateWebAuthnForm
from allauth.mfa.webauthn.internal.auth import begin_authentication
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_POST

from common.errors import SaysoError
from idp.accounts.guards import require_sign_in


class PasskeyRefusedError(SaysoError):
    code = "passkey_refused"


@require_POST
def challenge(request: HttpRequest) -> JsonResponse:
    return JsonResponse(begin_authentication(require_sign_in(request).person))


@require_POST
def answer(request: HttpRequest) -> JsonResponse:
    form = ReauthenticateWebAuthnForm(request.POST, user=require_sign_in(request).person)
    if not form.is_valid():
        raise PasskeyRefusedError("That passkey was not accepted. Try again.")
    form.save()
    return JsonResponse({"passkey": form.cleaned_data["credential"].pk})
