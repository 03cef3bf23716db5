from django.urls import path

from bca.authority import pages, views

app_name = "bca"
urlpatterns = [
    path("root.pem", views.root, name="root"),
    # Certificates hold this address.
    path("crls/<slug:issuer>.crl", views.crl, name="crl"),
    path("keys/", pages.keys, name="keys"),
    path("keys/find", pages.find, name="find_certificate"),
    path("keys/<slug:name>/rotate", pages.rotate_key, name="rotate_key"),
    path("keys/<slug:serial>/revoke", pages.revoke_certificate, name="revoke_certificate"),
]
