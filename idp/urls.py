from django.urls import include, path
from django.views.generic import RedirectView

from idp.accounts import ceremony
from idp.accounts import views as accounts
from idp.console import views as console
from idp.login import views as login
from idp.portal import views as portal

portal_patterns = [
    path("", portal.home, name="home"),
    path("consents/<uuid:consent_id>/withdraw", portal.withdraw, name="withdraw"),
    path("voice/enrol", portal.enrol, name="enrol"),
    path("voice/erase", portal.erase, name="erase"),
    path("passkeys/<int:passkey_id>/vouch", portal.vouch_for_passkey, name="vouch"),
]
console_patterns = [
    path("", console.home, name="home"),
    path("first/<str:token>", console.first_administrator, name="first_administrator"),
    path("applications/new", console.application, name="new_application"),
    path("applications/<int:pk>", console.application, name="application"),
    path("voices/<int:pk>/approve", console.approve, {"factor": "voice"}, name="approve_voice"),
    path(
        "passkeys/<int:pk>/approve", console.approve, {"factor": "passkey"}, name="approve_passkey"
    ),
    path("people/<uuid:pk>/refuse", console.refuse, name="refuse"),
    path("people/identity", console.identity, name="identity"),
    path("verifier/revoke", console.revoke, name="revoke"),
]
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
    path("portal/", include((portal_patterns, "portal"))),
    path("console/", include((console_patterns, "console"))),
    path("accounts/password/change/", accounts.ChangePassword.as_view()),
    path("accounts/2fa/ceremony/challenge", ceremony.challenge, name="passkey_challenge"),
    path("accounts/2fa/ceremony/answer", ceremony.answer, name="passkey_answer"),
    path("accounts/2fa/", include(factor_patterns)),
    path("accounts/", include("allauth.urls")),
]
