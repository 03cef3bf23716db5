from django.urls import path, re_path

from bca.console.pages import check, details, overview, searches

app_name = "audit"
urlpatterns = [
    path("", overview.home, name="home"),
    path("records/<int:index>", details.record, name="record"),
    path("records/<int:index>/proof.json", details.proof, name="proof"),
    path("certificates/<slug:serial>", details.certificate, name="certificate"),
    path("certificates/<slug:serial>.pem", details.certificate_pem, name="certificate_pem"),
    path("manifests/<slug:manifest_id>", details.manifest, name="manifest"),
    path("check/", check.page, name="check"),
    re_path(r"^faults\.(?P<ending>csv|json)$", check.export, name="faults"),
    path("offline/", overview.offline, name="offline"),
    path("log.jsonl", overview.whole_log, name="log"),
    path("checkpoint", overview.checkpoint, name="checkpoint"),
    path("root.pem", overview.roots, name="roots"),
]
for what in ("records", "certificates", "manifests"):
    exported = rf"^{what}\.(?P<ending>csv|json)$"
    urlpatterns += [
        path(f"{what}/", searches.results, {"what": what}, name=what),
        re_path(exported, searches.export, {"what": what}, name=f"{what}_export"),
    ]
