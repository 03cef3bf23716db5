from importlib import import_module

from django.apps import AppConfig


class VerifierConfig(AppConfig):
    name = "verifier"

    def ready(self) -> None:
        import_module("verifier.tickets")  # Registers its chore.
