from importlib import import_module

from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "voicesig.api"
    label = "voicesig_api"

    def ready(self) -> None:
        # These register jobs, chores, a receiver and the portal's hooks.
        import_module("voicesig.api.idempotency")
        import_module("voicesig.api.webhooks.couriers")
        import_module("voicesig.api.webhooks.messages")
        import_module("voicesig.api.holding")
