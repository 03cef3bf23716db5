from django.urls import path

from verifier import views

app_name = "verifier"
urlpatterns = [
    path("recordings", views.recordings, name="recordings"),
    path("verdicts", views.verdicts, name="verdicts"),
    path("evidence", views.evidence, name="evidence"),
    path("releases", views.releases, name="releases"),
    path("erasures", views.erasures, name="erasures"),
    path("manifests", views.manifests, name="manifests"),
    path("challenges", views.challenges, name="challenges"),
    path("scores", views.scores, name="scores"),
]
