from importlib import import_module

from django.apps import AppConfig


class BcaConfig(AppConfig):
    name = "bca"

    def ready(self) -> None:
        import_module("bca.log.chores")
        import_module("bca.services.jobs")
        import_module("bca.console.tallies")
