from importlib import import_module

from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "voicesig.api"
    label = "voicesig_api"

    def ready(self) -> None:
        # These register jobs, chores and a receiver.
        import_module("voicesig.api.idempotency")
        import_module("voicesig.api.webhooks.couriers")
        import_module("voicesig.api.webhooks.messages")
