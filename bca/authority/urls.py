from django.urls import path

from bca.authority import views

app_name = "bca"
urlpatterns = [
    path("root.pem", views.root, name="root"),
    # Certificates hold this address.
    path("crls/<slug:issuer>.crl", views.crl, name="crl"),
]
