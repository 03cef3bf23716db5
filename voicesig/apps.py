from importlib import import_module

from django.apps import AppConfig


class VoicesigConfig(AppConfig):
    name = "voicesig"

    def ready(self) -> None:
        import_module("voicesig.chores")  # And, through its imports, the jobs and receivers.
        import_module("voicesig.evidence.expiry")
        import_module("voicesig.keys.holding")
        import_module("voicesig.requests.holding")
