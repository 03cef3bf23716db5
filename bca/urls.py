from django.urls import path

from bca.authority import views

app_name = "bca"
urlpatterns = [
    path("root.pem", views.root, name="root"),
    # Certificates hold these addresses.
    path("crls/<slug:issuer>.crl", views.crl, name="crl"),
    path("crls/<slug:issuer>/<slug:serial>.crl", views.crl, name="own_crl"),
]
