from importlib import import_module

from django.apps import AppConfig


class VerifierConfig(AppConfig):
    name = "verifier"

    def ready(self) -> None:
        for with_chores in ("verifier.tickets", "verifier.seals", "verifier.inspections"):
            import_module(with_chores)
