from django.urls import include, path

from bca.services.pages import officers, providers, public, reviewing

_for_officers = [
    path("", officers.home, name="home"),
    path("applications/new", reviewing.upload, name="upload"),
    path("applications/discard", reviewing.discard, name="discard"),
    path("applications/<slug:pk>/", reviewing.application, name="application"),
    path("applications/<slug:pk>/inspect", reviewing.inspect, name="inspect_application"),
    path("applications/<slug:pk>/approve", reviewing.approve, name="approve"),
    path("applications/<slug:pk>/refuse", reviewing.refuse, name="refuse"),
    path("inspections/<slug:pk>/", reviewing.inspection, name="inspection"),
    path("inspections/<slug:pk>/report.json", reviewing.report, name="inspection_report"),
    path("inspections/<slug:pk>/stop", reviewing.stop, name="stop_inspection"),
    path("<str:pk>/", officers.service, name="service"),
    path("<str:pk>/inspect", officers.inspect, name="inspect"),
    path("<str:pk>/renew", officers.renew, name="renew"),
    path("<str:pk>/suspend", officers.suspend, name="suspend"),
    path("<str:pk>/resume", officers.resume, name="resume"),
    path("<str:pk>/revoke", officers.revoke, name="revoke"),
]

app_name = "services"
urlpatterns = [
    path("", public.home, name="public"),
    path("roots/<slug:serial>.pem", public.root, name="root"),
    path("manifests/<slug:pk>.jws", public.manifest, name="manifest"),
    path("reports/<slug:sha256>.json", public.report, name="report"),
    path("applications", providers.apply, name="apply"),
    path("applications/<slug:pk>", providers.progress, name="progress"),
    path("services/", include(_for_officers)),
]
