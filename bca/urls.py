from django.urls import path

from bca.authority import views

app_name = "bca"
urlpatterns = [
    path("root.pem", views.root, name="root"),
    path("crls/<slug:serial>.crl", views.crl, name="crl"),  # Certificates hold this address.
]
