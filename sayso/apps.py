from importlib import import_module

from django.apps import AppConfig


class SaysoConfig(AppConfig):
    name = "sayso"

    def ready(self) -> None:
        # These register a job and a chore.
        import_module("sayso.mail.queue")
        import_module("sayso.embedded")
