from django.urls import path

from idp.portal import activity, adaptation, consents, data, devices, holds, views

app_name = "portal"
urlpatterns = [
    path("", views.home, name="home"),
    path("alerts", views.alerts, name="alerts"),
    path("activity/", activity.activity, name="activity"),
    path("activity/<slug:use_id>", activity.entry, name="entry"),
    path("activity/<slug:use_id>/proofs/<int:index>", activity.proof, name="proof"),
    path("activity/<slug:use_id>/report", holds.report, name="report"),
    path("report/<str:token>/", holds.report_by_link, name="report_by_link"),
    path("frozen", holds.frozen, name="frozen"),
    path("secure", holds.secure, name="secure"),
    path("unfreeze", holds.unfreeze, name="unfreeze"),
    path("pause", holds.pause, name="pause"),
    path("resume", holds.resume, name="resume"),
    path("consents/", consents.consents, name="consents"),
    path("consents/<uuid:consent_id>/withdraw", consents.withdraw, name="withdraw"),
    path("consents/<uuid:consent_id>/shorten", consents.shorten, name="shorten"),
    path("devices/", devices.devices, name="devices"),
    path("devices/sign-out", devices.sign_out, name="sign_out"),
    path("devices/<slug:session_id>/sign-out", devices.sign_out, name="sign_out"),
    path("data/", data.data, name="data"),
    path("data/download", data.download, name="download"),
    path("data/delete", data.delete, name="delete"),
    path("retention", data.retention, name="retention"),
    path("voice/enrol", views.enrol, name="enrol"),
    path("voice/erase", data.erase, name="erase"),
    path("voice/erase/<path:service_id>", data.erase, name="erase"),
    path("voice/adapt/<path:service_id>", adaptation.turn_on, name="adapt"),
    path("voice/stop-adapting/<path:service_id>", adaptation.turn_off, name="stop_adapting"),
    path("passkeys/<int:passkey_id>/vouch", views.vouch_for_passkey, name="vouch"),
]
