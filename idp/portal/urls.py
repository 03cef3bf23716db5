from django.urls import path

from idp.portal import views

app_name = "portal"
urlpatterns = [
    path("", views.home, name="home"),
    path("consents/<uuid:consent_id>/withdraw", views.withdraw, name="withdraw"),
    path("voice/enrol", views.enrol, name="enrol"),
    path("voice/erase", views.erase, name="erase"),
    path("passkeys/<int:passkey_id>/vouch", views.vouch_for_passkey, name="vouch"),
]
