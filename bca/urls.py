from django.urls import include, path

urlpatterns = [
    path("bca/", include("bca.authority.urls")),
    path("bca/", include("bca.services.urls")),
    path("bca/log/", include("bca.log.urls")),
    path("audit/", include("bca.console.urls")),
]
