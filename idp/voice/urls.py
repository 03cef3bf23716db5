from django.urls import path

from idp.voice import views

app_name = "voice"
urlpatterns = [
    path("<uuid:step_id>/", views.step_page, name="step"),
    path("<uuid:step_id>/consent", views.consent, name="consent"),
    path("<uuid:step_id>/verifier", views.switch, name="switch"),
    path("<uuid:step_id>/wait", views.wait, name="wait"),
    path("<uuid:step_id>/ticket", views.ticket, name="ticket"),
    path("<uuid:step_id>/outcome", views.outcome, name="outcome"),
]
