"""allauth's pages for factors. Adding one leads back to the login that asked for it."""

from typing import Any

from allauth.account.mixins import NextRedirectMixin
from allauth.account.views import PasswordChangeView
from allauth.mfa.adapter import get_adapter
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.views import ViewRecoveryCodesView
from allauth.mfa.totp.views import ActivateTOTPView
from allauth.mfa.webauthn.views import AddWebAuthnView, RemoveWebAuthnView
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.urls import reverse

from idp.accounts.guards import require_fresh_sign_in
from idp.voice.waiting import has_ever_enrolled


class _ThenOnward(NextRedirectMixin):  # type: ignore[misc]
    def get_success_url(self) -> str:
        if self.did_generate_recovery_codes:
            return str(self.passthrough_next_url(reverse("mfa_view_recovery_codes")))
        return str(self.get_next_url() or reverse("mfa_index"))


class AddPasskey(_ThenOnward, AddWebAuthnView):  # type: ignore[misc]
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context: dict[str, Any] = super().get_context_data(**kwargs)
        # allauth asks for a mere second factor here. A passkey must be able to sign in alone.
        selection = context["js_data"]["creation_options"]["publicKey"]["authenticatorSelection"]
        selection.update(residentKey="required", requireResidentKey=True)
        return {**context, "will_wait": has_ever_enrolled(self.request.user)}


class RemovePasskey(RemoveWebAuthnView):  # type: ignore[misc]
    def get_object(self) -> Authenticator:
        passkey = super().get_object()
        if not get_adapter().can_delete_authenticator(passkey):
            raise PermissionDenied("This is your only way in. Add a passkey or a password first.")
        return passkey


class ChangePassword(PasswordChangeView):  # type: ignore[misc]
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if request.user.is_authenticated:
            require_fresh_sign_in(request)
        return super().dispatch(request, *args, **kwargs)


class ActivateTotp(_ThenOnward, ActivateTOTPView):  # type: ignore[misc]
    pass


class RecoveryCodes(NextRedirectMixin, ViewRecoveryCodesView):  # type: ignore[misc]
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        onward = self.get_next_url() or reverse("mfa_index")
        return {**super().get_context_data(**kwargs), "onward": onward}
