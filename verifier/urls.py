from django.urls import path

from verifier import views

app_name = "verifier"
urlpatterns = [
    path("recordings", views.recordings, name="recordings"),
    path("verdicts", views.verdicts, name="verdicts"),
    path("erasures", views.erasures, name="erasures"),
]
