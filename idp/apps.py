from importlib import import_module

from django.apps import AppConfig


class IdpConfig(AppConfig):
    name = "idp"

    def ready(self) -> None:
        import_module("idp.accounts.signals")
        import_module("idp.voice.receivers")
        import_module("idp.chores")
        import_module("idp.accounts.holding")
        import_module("idp.controls.holding")
