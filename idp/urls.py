from django.urls import include, path
from django.views.generic import RedirectView

from idp.accounts import ceremony
from idp.accounts import views as accounts
from idp.login import views as login
from idp.portal import views as portal

# These take the place of allauth's views at the same paths.
factor_patterns = [
    path("", portal.security),
    path("webauthn/", RedirectView.as_view(pattern_name="mfa_index")),
    path("webauthn/add/", accounts.AddPasskey.as_view()),
    path("webauthn/keys/<int:pk>/remove/", accounts.RemovePasskey.as_view()),
    path("totp/activate/", accounts.ActivateTotp.as_view()),
    path("recovery-codes/", accounts.RecoveryCodes.as_view()),
]

urlpatterns = [
    path("", include("idp.oidc.urls")),
    path("login/<uuid:login_id>/choice", login.choose, name="login_choice"),
    path("voice/", include("idp.voice.urls")),
    path("portal/", include("idp.portal.urls")),
    path("console/", include("idp.console.urls")),
    path("accounts/password/change/", accounts.ChangePassword.as_view()),
    path("accounts/2fa/ceremony/challenge", ceremony.challenge, name="passkey_challenge"),
    path("accounts/2fa/ceremony/answer", ceremony.answer, name="passkey_answer"),
    path("accounts/2fa/", include(factor_patterns)),
    path("accounts/", include("allauth.urls")),
]
