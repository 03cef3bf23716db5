from django.urls import include, path

from voicesig.api import pages
from voicesig.api.schema_view import schema

urlpatterns = [
    path("schema", schema, name="api_schema"),
    path("v1/", include("voicesig.api.v1.urls")),
    path("keys/", pages.home, name="api_keys"),
    path("keys/new", pages.create_key, name="api_create_key"),
    path("keys/<int:pk>/revoke", pages.revoke_key, name="api_revoke_key"),
    path("webhooks/new", pages.add_webhook, name="api_add_webhook"),
    path("webhooks/<int:pk>", pages.webhook, name="api_webhook"),
    path("webhooks/<int:pk>/remove", pages.remove_webhook, name="api_remove_webhook"),
    path("webhooks/<int:pk>/test", pages.send_test, name="api_send_test"),
    path("webhooks/deliveries/<uuid:pk>/again", pages.send_again, name="api_send_again"),
]
