from importlib import import_module

from django.apps import AppConfig


class SaysoConfig(AppConfig):
    name = "sayso"

    def ready(self) -> None:
        # These register jobs, chores and receivers.
        import_module("sayso.mail.queue")
        import_module("sayso.embedded")
        import_module("sayso.rotation.reminders")
        import_module("sayso.rotation.secret")
